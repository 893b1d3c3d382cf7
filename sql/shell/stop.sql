CALL quack_stop({{ address }})
