-- The pointer's position, from `hs.mouse`.

local native = require("sim.native")
local skin = require("sim.skin")

local mouse = {}

mouse.absolutePosition = skin.strict("table?", function(point)
  if point then
    local at = skin.floats(point, "x", "y")
    native.postMouse(require("hs.eventtap.event").types.mouseMoved, at.x, at.y, 0)
  end
  return skin.floats(native.pointer(), "x", "y")
end)

function mouse.getCurrentScreen()
  local at = require("hs.geometry").point(native.pointer())
  return require("hs.fnutils").find(require("hs.screen").allScreens(), function(screen)
    return at:inside(screen:fullFrame())
  end)
end

return mouse
