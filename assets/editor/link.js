// Requests to Python, one at a time, as promises.

const RESEND_AFTER = 4000; // Milliseconds. Python answers a repeated request only once.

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
      const send = () => this.post("request", { ...request, id, attempt: attempt++ });
      this.waiting = { id, resolve, reject, timer: setInterval(send, RESEND_AFTER) };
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
    clearInterval(this.waiting?.timer);
    this.waiting = null;
  }
}
