SELECT current_setting('threads')::INTEGER
