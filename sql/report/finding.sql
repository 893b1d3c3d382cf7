SELECT pattern FROM sqlmine.patterns WHERE run = {{ run }} AND pattern = {{ pattern }}
