-- `hs.ipc`. Its default port is `sim.port`; other ports are not modelled.

return {}
