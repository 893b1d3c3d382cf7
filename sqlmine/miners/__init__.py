"""The miners. Each is a folder here that defines MINER, with folders of that name in sql/ and udfs/."""

import pkgutil
from importlib import import_module

from sqlmine.core.calls import Miner

MINERS: dict[str, Miner] = {
    module.name: import_module(f"{__name__}.{module.name}").MINER for module in pkgutil.iter_modules(__path__)
}
