-- The posting half of `hs.eventtap`. Nothing here reports whether an event arrived.

local event = require("hs.eventtap.event")
local fnutils = require("hs.fnutils")
local input = require("sim.input")
local native = require("sim.native")
local skin = require("sim.skin")
local timer = require("hs.timer")

local HOLD_MICROS = 200000

local eventtap = { event = event }

function eventtap.keyStroke(modifiers, key, hold, app)
  app = type(hold) == "userdata" and hold or app
  event.newKeyEvent(modifiers, key, true):post(app)
  timer.usleep(type(hold) == "number" and hold or HOLD_MICROS)
  event.newKeyEvent(modifiers, key, false):post(app)
end

eventtap.keyStrokes = skin.strict("string any?", function(text, app)
  for _, unit in ipairs(input.utf16(text)) do
    for _, down in ipairs({ true, false }) do
      native.postKey({ code = 0, down = down, flags = 0, units = { unit } }, input.pidOf(app))
    end
  end
end)

for name, button in pairs({ leftClick = "left", rightClick = "right", middleClick = "other" }) do
  eventtap[name] = function(point, hold)
    event.newMouseEvent(event.types[button .. "MouseDown"], point):post()
    timer.usleep(hold == nil and HOLD_MICROS or hold)
    event.newMouseEvent(event.types[button .. "MouseUp"], point):post()
  end
end

function eventtap.scrollWheel(offsets, modifiers, unit)
  event.newScrollEvent(offsets, modifiers, unit):post()
end

function eventtap.isSecureInputEnabled()
  return native.machine().secure_input
end

function eventtap.checkKeyboardModifiers(withRaw)
  local flags = native.heldModifiers()
  local held = input.names(flags) --[[@as table]]
  for _, modifier in ipairs(input.MODIFIERS) do
    held[modifier.symbol] = held[modifier.name]
  end
  held._raw = withRaw == true and flags or nil
  return held
end

function eventtap.checkMouseButtons()
  local held = {}
  for number, name in ipairs({ "left", "right", "middle" }) do
    if fnutils.contains(native.heldButtons(), name) then
      for lower = 1, number - 1 do
        held[lower] = held[lower] or false
      end
      held[number], held[name] = true, true
    end
  end
  return held
end

function eventtap.doubleClickInterval()
  return 0.5
end

return eventtap
