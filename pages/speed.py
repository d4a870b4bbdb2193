"""How fast the decoders are: as recorded, on this machine, and on the visitor's own text."""

import streamlit as st

from gec_core.errors import AmriteError
from pages.widgets import speed_charts
from pages.widgets.assets import record
from pages.widgets.marked import plain
from pages.widgets.sharing import is_private
from pages.widgets.speed_runs import measure_here, race_two

st.title("Speed", anchor=False)
english, chinese, here, race = st.tabs(["English", "Chinese", "This machine", "Race"])
with english:
    speed_charts.english(record("speed.english"))
with chinese:
    speed_charts.chinese(record("speed.chinese"))
for tab, show in ((race, race_two), (here, measure_here)):
    with tab:
        try:
            if is_private():
                show()
            else:
                st.info("Measuring is off while Amrite is shared, as it would hold everyone up.")
        except AmriteError as error:
            st.error(plain(error))
