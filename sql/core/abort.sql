SELECT error('sqlmine stopped part way through writing a run. Roll back.')
