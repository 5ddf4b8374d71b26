-- What all synthetic events share: who must get them, posting them, and the modifier keys.

local apps = require("apps")
local ax = require("ax")
local call = require("call")
local element = require("element")
local event = require("hs.eventtap").event
local roots = require("roots")
local system = require("system")
local values = require("values")

local input = {}

---@type table<Modifier, integer>
local MODIFIER_CODES = { cmd = 55, ctrl = 59, alt = 58, shift = 56, fn = 63 }

---@type Modifier[]
input.MODIFIERS = { "cmd", "ctrl", "alt", "shift", "fn" }

---A check that the receiver's app and window are in front. It asks the app, because Hammerspoon's own
---idea of the front app stands still while a request runs.
---@param receiver Receiver
---@return fun()
function input.front_check(receiver)
  local pid, window_id = receiver.pid, receiver.window_id
  local app = pid and apps.with_pid(pid) or not pid and window_id and apps.guess("front")
  local app_element = app and apps.element(app)
  return function()
    if window_id and app_element and roots.focuses_another_window(app_element, window_id) then
      call.fail("not_in_front", "another window of the app has the keyboard focus")
    end
    if pid and not (app_element and values.flag((ax.read(app_element, "AXFrontmost")))) then
      call.fail("not_in_front", "another app is in front")
    end
  end
end

---The last thing before an event.
---@param receiver Receiver
---@param require_front fun()
function input.check_receiver(receiver, require_front)
  system.require_access()
  local unfocused = receiver.focused and call.attempt(element.require_focus)
  if unfocused and unfocused.kind == "not_responding" then
    error(unfocused)
  end
  -- Another app in front is the likelier cause of a lost focus, and the worse danger.
  require_front()
  if unfocused then
    error(unfocused)
  end
end

---@param name Modifier
---@return hs.eventtap.event
function input.modifier_down(name)
  return event.newKeyEvent({ name }, MODIFIER_CODES[name], true)
end

---Adds the events that let modifiers go.
---@param events hs.eventtap.event[]
---@param modifiers Modifier[]
function input.add_releases(events, modifiers)
  for _, name in ipairs(modifiers) do
    events[#events + 1] = event.newKeyEvent({}, MODIFIER_CODES[name], false)
  end
end

---Posts events that were all made beforehand, so that neither an error nor the deadline can come
---between a press and its release.
---@param events hs.eventtap.event[]
---@param gap number? Seconds between two.
function input.post(events, gap)
  call.dispatch()
  call.has_posted = true
  input.post_regardless(events, gap)
end

---Posts even after the deadline, to finish what has begun.
---@param events hs.eventtap.event[]
---@param gap number?
function input.post_regardless(events, gap)
  for index, each in ipairs(events) do
    if gap and index > 1 then
      call.pause(gap)
    end
    each:post()
  end
end

return input
