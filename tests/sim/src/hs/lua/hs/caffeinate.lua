-- The session's state, from `hs.caffeinate`.

local native = require("sim.native")

local caffeinate = {}

function caffeinate.sessionProperties()
  return {
    CGSSessionScreenIsLocked = native.machine().locked or nil,
    kCGSSessionOnConsoleKey = true,
    kCGSessionLoginDoneKey = true,
    kCGSSessionUserIDKey = 501,
    kCGSSessionUserNameKey = "sim",
  }
end

return caffeinate
