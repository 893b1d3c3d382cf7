SELECT coalesce(try(parse_formatted_bytes(current_setting('memory_limit')))::DOUBLE, 'infinity')
