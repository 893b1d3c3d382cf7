SET enable_progress_bar = {{ shown }}
