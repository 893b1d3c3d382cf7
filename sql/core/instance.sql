SELECT sqlmine_instance()
