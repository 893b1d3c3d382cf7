SELECT try_strptime('', {{ date_format }})
