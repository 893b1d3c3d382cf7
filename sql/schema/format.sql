SELECT version, definitions FROM sqlmine.format
