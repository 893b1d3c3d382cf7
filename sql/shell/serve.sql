CALL quack_serve({{ address }}, token = {{ token }})
