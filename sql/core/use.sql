USE {{ database | name }}.{{ schema | name }}
