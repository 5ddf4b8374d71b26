-- The session's state, from `hs.caffeinate`.

local native = require("sim.native")

local caffeinate = {}

function caffeinate.sessionProperties()
  return {
    CGSSessionScreenIsLocked = native.machine().locked or nil,
    kCGSSessionSecureInputPID = native.machine().secure_input and 88 or nil,
    kCGSSessionOnConsoleKey = true,
    kCGSessionLoginDoneKey = true,
    kCGSSessionUserIDKey = 501,
    kCGSSessionUserNameKey = "sim",
  }
end

return caffeinate
