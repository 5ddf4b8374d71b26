-- AX calls that end by the request's deadline, and what their errors mean.
--
-- An app that does not answer a call always fails the primitive, since the next would wait again.

local call = require("call")
local system = require("system")

---@class Ax
---@field patience number The most seconds that one call may block.
---@field started number When the latest call began.
local ax = { patience = 6, started = 0 }

ax.NO_ANSWER = "Messaging failed"
ax.GONE = "AXUIElementRef is invalid"
ax.NOT_TRUSTED = "The accessibility API is disabled"
ax.NO_VALUE = "Requested value does not exist"
ax.NO_ATTRIBUTE = "Attribute is not supported by target"

---@type table<string, [FailureKind, string]>
local MEANINGS = {
  [ax.NO_ANSWER] = { "not_responding", "the app does not answer" },
  [ax.GONE] = { "stale", "the element is gone" },
  [ax.NOT_TRUSTED] = { "permission_denied", "Accessibility is not granted to Hammerspoon" },
  [ax.NO_ATTRIBUTE] = { "not_offered", "the element does not have that attribute" },
  ["Action is not supported by target"] = { "not_offered", "the element does not offer that action" },
}

---A timeout of 0 would mean the default of 6 s.
local SHORTEST_TIMEOUT = 0.001

---`hs.axuielement` opens the permission prompt if it is loaded without the grant.
---@return hs.axuielement.module
function ax.library()
  system.require_trust()
  return (require("hs.axuielement"))
end

---@param problem string? One of Hammerspoon's error strings.
function ax.fail(problem)
  local meaning = MEANINGS[problem] or { "failed", "the app reported a failure" }
  call.fail(meaning[1], ("%s (%s)"):format(meaning[2], problem))
end

---Gives the next call on this reference its timeout. Children do not inherit one, and the app-wide
---default is the user's.
---@param element Element
---@param messages integer? How many the call sends, each with the full timeout.
---@return Element
function ax.bounded(element, messages)
  local left, reserve = call.work_left()
  if left <= 0 then
    call.time_out()
  end
  ax.started = call.clock()
  element:setTimeout(math.max(math.min(left, (left + reserve) / (messages or 1), ax.patience), SHORTEST_TIMEOUT))
  return element
end

---Runs some work with a shorter timeout for each of its calls.
---@param seconds number
---@param work function
---@param ... any
---@return Failure?
function ax.briefly(seconds, work, ...)
  local usual = ax.patience
  ax.patience = seconds
  local _ <close> = setmetatable({}, {
    __close = function()
      ax.patience = usual
    end,
  })
  return call.attempt(work, ...)
end

---@param problem string?
---@return string? problem Nil if it only says that there is no such value.
function ax.unless_absent(problem)
  return problem ~= ax.NO_VALUE and problem ~= ax.NO_ATTRIBUTE and problem or nil
end

---@param problem string?
function ax.require_answer(problem)
  if problem == ax.NO_ANSWER then
    ax.fail(problem)
  end
end

---@param value any
---@param problem string?
---@return any value
---@return string? problem Nil too if there is merely no such value.
function ax.answer(value, problem)
  ax.require_answer(problem)
  return value, ax.unless_absent(problem)
end

---@param element Element
---@param name string
---@return any value
---@return string? problem
function ax.read(element, name)
  return ax.answer(ax.bounded(element):attributeValue(name))
end

---Like `read`, but an attribute that cannot be read fails the primitive.
---@param element Element
---@param name string
---@return any
function ax.must_read(element, name)
  local value, problem = ax.read(element, name)
  if problem then
    ax.fail(problem)
  end
  return value
end

---@param element Element
---@return string[]? names
---@return string? problem
function ax.actions(element)
  return ax.answer(ax.bounded(element):actionNames())
end

---Writes a flag whose effect is seen later: what apps return for these says little.
---@param element Element
---@param name string
---@param on boolean
---@return boolean accepted
function ax.try_to_set(element, name, on)
  return ax.bounded(element):setAttributeValue(name, on) ~= nil
end

---@param window Element
---@return integer?
function ax.window_id(window)
  local object = ax.bounded(window, 2):asHSWindow()
  local id = object and object:id()
  if not object then
    -- `asHSWindow` hides its errors, and a silent app must not pass for one without that window.
    ax.read(window, "AXRole")
  end
  return id ~= 0 and id or nil
end

return ax
