-- Reads, writes and acts on the element that the latest `locate` found.

local Attributes = require("attributes")
local apps = require("apps")
local ax = require("ax")
local call = require("call")
local guard = require("guard")
local json = require("json")
local system = require("system")
local values = require("values")

local element = {}

---An app's lists can hold themselves.
local MOST_NESTING = 32
---Web content takes the focus a moment after it is asked to.
local FOCUS_PAUSES, FOCUS_PAUSE_SECONDS = 5, 0.03

---@param value any
---@param limit integer
---@param depth integer
---@return any
local function present(value, limit, depth)
  if values.is_element(value) then
    local attributes = Attributes.of(value)
    return { role = attributes:label("AXRole"), title = attributes:label("AXTitle") }
  end
  local scalar = values.scalar(value, limit)
  if scalar ~= nil then
    return scalar
  elseif type(value) ~= "table" or depth > MOST_NESTING then
    return json.null
  elseif type(value.x) == "number" or type(value.w) == "number" then
    return { x = value.x, y = value.y, width = value.w, height = value.h }
  elseif type(value.location) == "number" then
    return { location = value.location, length = value.length }
  elseif value[1] == nil and next(value) ~= nil then
    return json.null
  end
  local items = json.array({})
  for index, item in ipairs(value) do
    call.require_work_time()
    items[index] = present(item, limit, depth + 1)
  end
  return items
end

---@param op { attribute: string, limit: integer }
---@return Output
function element.get(op)
  local target = guard.found().element
  if op.attribute == "AXValue" and Attributes.of(target):is_secure(values.label(ax.must_read(target, "AXRole"))) then
    return { value = json.null }
  end
  return { value = present(ax.must_read(target, op.attribute), op.limit, 0) }
end

---@param a any
---@param b any
---@return boolean
local function are_numbers(a, b)
  return type(a) == "number" and type(b) == "number"
end

---@param a any
---@return boolean
local function is_count(a)
  return math.type(a) == "integer" and a >= 0
end

---Only known keys are passed on, since Hammerspoon gives others a meaning of its own.
---@param object table
---@return table
local function shape_of(object)
  local shape, width, height = {}, object.width or object.w, object.height or object.h
  if are_numbers(object.x, object.y) then
    shape.x, shape.y = object.x, object.y
  end
  if are_numbers(width, height) then
    shape.w, shape.h = width, height
  end
  if next(shape) then
    return shape
  elseif not (is_count(object.location) and is_count(object.length)) then
    call.fail("failed", "the value is no point, size, rectangle or range")
  end
  return { location = object.location, length = object.length }
end

---@param value any
---@return any
local function to_ax(value)
  if type(value) ~= "table" then
    return value
  elseif not json.is_array(value) then
    return shape_of(value)
  end
  local items = {}
  for index, item in ipairs(value) do
    items[index] = to_ax(item)
  end
  return items
end

---An app may act and still return an error. Hammerspoon gives a bare false for an action's timeout.
---@param done any
---@param problem string?
local function require_success(done, problem)
  if not done then
    ax.fail(problem or ax.NO_ANSWER)
  end
end

---@param op { attribute: string, value: any }
function element.set(op)
  local value = to_ax(op.value)
  local target = ax.bounded(guard.found().element)
  call.dispatch()
  require_success(target:setAttributeValue(op.attribute, value))
end

---@param op { action: string }
function element.perform(op)
  local target = ax.bounded(guard.found().element)
  call.dispatch()
  require_success(target:performAction(op.action))
end

---@return boolean
local function has_focus()
  return values.flag(ax.must_read(guard.found().element, "AXFocused")) == true
end

function element.require_focus()
  if not has_focus() then
    call.fail("not_focused", "the element does not have the keyboard focus")
  end
end

function element.focus()
  if has_focus() then
    return
  end
  local accepted = ax.try_to_set(guard.found().element, "AXFocused", true)
  for _ = 1, accepted and FOCUS_PAUSES or 0 do
    if has_focus() then
      return
    end
    call.pause(FOCUS_PAUSE_SECONDS)
  end
  element.require_focus()
end

---@param op { pid: integer, enhanced: boolean? }
function element.expose(op)
  system.require_trust()
  local name = op.enhanced == nil and "AXManualAccessibility" or "AXEnhancedUserInterface"
  ax.try_to_set(apps.element(apps.running(op.pid)), name, op.enhanced ~= false)
end

return element
