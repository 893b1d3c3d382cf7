{{ definitions }}
{% include "schema/comments.sql" %}
DELETE FROM sqlmine.format;
INSERT INTO sqlmine.format VALUES ({{ version }}, {{ digest }});
