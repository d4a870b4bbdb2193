// Requests to Python, one at a time, as promises.

// Python answers a repeated request only once, but each costs a rerun. So the waits grow.
const FIRST_WAIT = 4000; // milliseconds
const LONGEST_WAIT = 30000;

class Link {
  constructor() {
    this.queue = Promise.resolve();
    this.waiting = null;
    this.post = null; // Streamlit hands over a new one with each render.
  }

  /** Resolves to the reply, or rejects with the reply's error. */
  ask(request) {
    const asked = this.queue.then(() => new Promise((resolve, reject) => {
      const id = `${Date.now()}-${Math.random()}`;
      let attempt = 0;
      const send = () => {
        this.waiting.timer = setTimeout(send, Math.min(FIRST_WAIT * 4 ** attempt, LONGEST_WAIT));
        this.post("request", { ...request, id, attempt: attempt++ });
      };
      this.waiting = { id, resolve, reject };
      send();
    }));
    this.queue = asked.catch(() => {});
    return asked;
  }

  hear(reply) {
    if (!reply || reply.id !== this.waiting?.id) return;
    const { resolve, reject } = this.waiting;
    this.close();
    if (reply.error) reject(new Error(reply.error));
    else resolve(reply);
  }

  close() {
    clearTimeout(this.waiting?.timer);
    this.waiting = null;
  }
}
