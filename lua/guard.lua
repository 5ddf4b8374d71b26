-- Finds an element and proves that it is still the one that was read.
--
-- The references found here are those that the rest of the request acts on.

local Attributes = require("attributes")
local apps = require("apps")
local ax = require("ax")
local call = require("call")
local handles = require("handles")
local roots = require("roots")
local shared = require("shared")
local system = require("system")
local values = require("values")

local guard = {}

---@class Subject An element and what must hold for it.
---@field element Element
---@field checks Check[]

---@class Found
---@field pid integer
---@field element Element
---@field subjects Subject[] In the order in which they are checked.

---@param cause string
local function stale(cause)
  call.fail("stale", "the element has changed: " .. cause)
end

---What cannot be read leaves the element unproven.
---@param value any
---@param problem string?
---@return any value
local function proven(value, problem)
  if problem == ax.GONE or problem == ax.NOT_TRUSTED or problem == ax.NO_ANSWER then
    ax.fail(problem)
  elseif problem then
    stale("it could not be read")
  end
  return value
end

---@param siblings Element[]
---@param step Step
---@return Element
local function step_into(siblings, step)
  if step.of and step.of ~= #siblings then
    stale("its siblings are not the same in number")
  elseif not siblings[step.index + 1] then
    stale("nothing is at its place")
  end
  return siblings[step.index + 1]
end

---@param parent Element
---@param step Step
---@return Element
local function child(parent, step)
  return step_into(values.elements(proven(ax.read(parent, "AXChildren"))), step)
end

---@param app Element
---@param wanted Guard
---@return Element
local function follow_path(app, wanted)
  local first = wanted.path[1]
  if not first then
    return app
  end
  local windows = values.elements(proven(ax.read(app, "AXWindows")))
  local element
  if wanted.window_id then
    element = roots.with_id(windows, wanted.window_id)
    if not element then
      stale("its window is gone")
    end
  else
    element = step_into(roots.all(app, windows), first)
  end
  ---@cast element Element
  for index = 2, #wanted.path do
    element = child(element, wanted.path[index])
  end
  return element
end

---@param lineage Element[] The element and the ancestors found so far, which witnesses share.
---@param witness Witness
---@return Element
local function find_witness(lineage, witness)
  while #lineage <= witness.up do
    local parent = proven(ax.read(lineage[#lineage], "AXParent"))
    if not values.is_element(parent) then
      stale("it has lost its parent")
    end
    lineage[#lineage + 1] = parent
  end
  local element = lineage[witness.up + 1]
  for _, index in ipairs(witness.down) do
    element = child(element, { index = index })
  end
  return element
end

---@param element Element
---@param needs Needs
---@return FailureKind? kind
---@return string? message
local function unmet_need(element, needs)
  if needs.enabled and values.flag(proven(ax.read(element, "AXEnabled"))) == false then
    return "disabled", "the element is disabled"
  end
  if needs.action then
    local offered = false
    for _, action in ipairs(proven(ax.actions(element)) or {}) do
      offered = offered or action == needs.action
    end
    if not offered then
      return "not_offered", "the element does not offer " .. needs.action
    end
  end
  if needs.settable and not proven(ax.answer(ax.bounded(element):isAttributeSettable(needs.settable))) then
    return "not_offered", ("the element's %s cannot be written"):format(needs.settable)
  end
end

---A small element's attributes come in one message, so that it cannot change between its checks.
---@param subject Subject
local function verify(subject)
  local attributes = Attributes.of(subject.element)
  for _, check in ipairs(subject.checks) do
    if check.attribute == "AXRole" and subject.checks[2] and Attributes.is_small(check.text) then
      attributes:fetch_all()
    end
  end
  for _, check in ipairs(subject.checks) do
    local value = proven(attributes:get(check.attribute))
    if value == nil and attributes.all and check.text ~= "" then
      -- An app may answer for an attribute that it does not list.
      value = proven(ax.read(subject.element, check.attribute))
    end
    if (values.text(value, shared.check_length) or "") ~= check.text then
      stale(check.attribute .. " differs")
    end
  end
end

---@param element Element
---@param expected any
local function require_value(element, expected)
  local attributes, now = Attributes.of(element), nil
  if not attributes:is_secure(attributes:label("AXRole")) then
    now = values.scalar(proven(attributes:get("AXValue")), type(expected) == "string" and #expected + 1 or 1)
  end
  if (now == nil and "" or now) ~= expected then
    stale("AXValue differs")
  end
end

---@param found Found
function guard.verify(found)
  for _, subject in ipairs(found.subjects) do
    verify(subject)
  end
end

---What the latest `locate` found, or the one of this number from 0.
---@param number integer?
---@return Found
function guard.found(number)
  local found = call.found[number and number + 1 or #call.found]
  if not found then
    call.fail("failed", "no element has been located")
  end
  return found
end

---@param op { guard: Guard, needs: Needs }
---@return Output
function guard.locate(op)
  system.require_access()
  local wanted, app = op.guard, apps.with_pid(op.guard.pid)
  if not app then
    stale("its app has quit")
  end
  ---@cast app hs.application
  local element = handles.element(wanted.handle, wanted.pid) or follow_path(apps.element(app), wanted)
  local lack, message = unmet_need(element, op.needs)
  local frame = op.needs.frame and Attributes.of(element):frame() or nil
  local subjects, last, lineage = {}, {}, { element }
  for _, witness in ipairs(wanted.witnesses) do
    local subject = { element = find_witness(lineage, witness), checks = { witness.check } }
    table.insert(witness.last and last or subjects, subject)
  end
  subjects[#subjects + 1] = { element = element, checks = wanted.checks }
  table.move(last, 1, #last, #subjects + 1, subjects)
  local found = { pid = wanted.pid, element = element, subjects = subjects }
  -- Before the names, whose check must be the last thing before the action.
  if op.needs.value ~= nil then
    require_value(element, op.needs.value)
  end
  guard.verify(found)
  -- What the wrong element lacks says nothing about the right one, so this comes last.
  if lack and message then
    call.fail(lack, message)
  end
  call.found[#call.found + 1] = found
  return { located = { frame = frame } }
end

---@return Output
function guard.recheck()
  return { flag = call.attempt(guard.verify, guard.found()) == nil }
end

return guard
