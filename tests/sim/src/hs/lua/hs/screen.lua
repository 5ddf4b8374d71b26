-- `hs.screen`, in points.

local fnutils = require("hs.fnutils")
local geometry = require("hs.geometry")
local native = require("sim.native")
local skin = require("sim.skin")
local unmodelled = require("sim.unmodelled")

local MENU_BAR_HEIGHT = 25

local Screen = skin.class("hs.screen")
local method = skin.methods(Screen)
local screen = {}

method("id", "", function(state)
  return state.id
end)

method("name", "", function(state)
  return "Display " .. state.id
end)

method("currentMode", "", function(state)
  local w, h, scale = math.floor(state.frame.w), math.floor(state.frame.h), state.reported_scale or state.scale
  local desc = ("%dx%d@%.0fx 60Hz 8bpp"):format(w, h, scale)
  return { w = w, h = h, scale = scale, freq = 60.0, depth = 8.0, desc = desc }
end)

function Screen:fullFrame()
  return geometry.new(skin.state(self).frame)
end

function Screen:frame()
  local full = self:fullFrame()
  return geometry.new(full.x, full.y + MENU_BAR_HEIGHT, full.w, full.h - MENU_BAR_HEIGHT)
end

function Screen:__tostring()
  return skin.describe(self, self:name())
end

skin.compareBy(Screen, function(state)
  return state.id
end)

screen.allScreens = skin.strict("", function()
  local screens = {}
  for id, display in ipairs(native.machine().displays) do
    screens[id] = skin.new(Screen, setmetatable({ id = id }, { __index = display }))
  end
  return screens
end)

function screen.primaryScreen()
  return screen.allScreens()[1]
end

function screen.find(hint)
  if type(hint) == "number" then
    return screen.allScreens()[hint]
  elseif type(hint) ~= "table" or not hint.w then
    unmodelled.raise("hs.screen.find by anything but an id or a rect")
  end
  return fnutils.reduce(screen.allScreens(), function(best, other)
    return other:fullFrame():intersect(hint).area > best:fullFrame():intersect(hint).area and other or best
  end)
end

screen.mainScreen = skin.strict("", function()
  local front = fnutils.find(native.windowList(), function(row)
    return row.kCGWindowLayer == 0
  end)
  local bounds = front and front.kCGWindowBounds
  return bounds and screen.find(geometry.new(bounds.X, bounds.Y, bounds.Width, bounds.Height)) or screen.primaryScreen()
end)

return screen
