-- Reads one element into a node of the contract, in as few AX calls as its plan allows.

local Attributes = require("attributes")
local ax = require("ax")
local call = require("call")
local handles = require("handles")
local shared = require("shared")
local text = require("text")
local values = require("values")

---@class NodeReader
---@field plan ReadPlan
---@field role string? The plan's, folded.
---@field wants table<string, boolean> The plan's fields.
---@field wanted table<string, boolean> Whether each role met so far is the plan's.
---@field many boolean Whether a described node needs more attributes than two calls would fetch.
---@field followers table<string, string?> The role that came next, by the roles of parent and previous sibling.
---@field app_record Record? With handles.
local NodeReader = {}
NodeReader.__index = NodeReader

local LABELS = {
  subrole = "AXSubrole",
  title = "AXTitle",
  description = "AXDescription",
  identifier = "AXIdentifier",
  placeholder = "AXPlaceholderValue",
  help = "AXHelp",
}

---@param plan ReadPlan
---@return NodeReader
function NodeReader.new(plan)
  local wants, count = {}, plan.viewport and 1 or 0
  for _, field in ipairs(plan.fields) do
    wants[field] = true
    count = count + (field == "actions" and 0 or 1)
  end
  return setmetatable({
    plan = plan,
    role = plan.role and text.fold(plan.role),
    wants = wants,
    wanted = {},
    many = count > 0,
    followers = {},
  }, NodeReader)
end

---@param role string
---@return boolean
function NodeReader:has_wanted_role(role)
  if self.wanted[role] == nil then
    self.wanted[role] = not self.role or text.fold(role) == self.role
  end
  return self.wanted[role]
end

---@param role string?
---@param is_root boolean
---@return boolean
function NodeReader:is_worth_fetching_all(role, is_root)
  if not role or not Attributes.is_small(role) then
    return false
  elseif is_root or self:has_wanted_role(role) then
    return self.many
  end
  return self.plan.context and role == "AXStaticText"
end

---Reads the role, and with it everything else where that is cheaper.
---
---Asking for the role first keeps large elements from being fetched whole, but costs a third call.
---Trees repeat themselves, so that call is saved where the same surroundings last led to a small
---element, except in scroll areas, where the large ones live.
---@param attributes Attributes
---@param parent Visit?
---@return string role
---@return string? problem
function NodeReader:read_role(attributes, parent)
  local is_root, parent_role = not parent, parent and parent.role
  local surroundings = parent and parent.role .. " " .. (parent.latest_role or "") or ""
  if parent_role ~= "AXScrollArea" and self:is_worth_fetching_all(self.followers[surroundings], is_root) then
    attributes:fetch_all()
  end
  local value, problem = attributes:get("AXRole")
  local role = values.label(value)
  if self:is_worth_fetching_all(role, is_root) then
    attributes:fetch_all()
  end
  self.followers[surroundings] = role
  if parent then
    parent.latest_role = role
  end
  return role or "", problem
end

---@param node Node
---@param attributes Attributes
function NodeReader:add_value(node, attributes)
  if attributes:is_secure(node.role) then
    return
  end
  local raw = attributes:get("AXValue")
  local value, cut = values.scalar(raw, self.plan.value_limit)
  if value ~= "" then
    node.value = value
  end
  local whole = cut and values.string(raw)
  if whole then
    node.value_cut, node.value_tail, node.value_length = true, text.tail(whole, shared.tail_length), #whole
  end
  if shared.range_roles[node.role] then
    node.value_description = attributes:label("AXValueDescription")
    local least = values.scalar((attributes:get("AXMinValue")), 1)
    local most = values.scalar((attributes:get("AXMaxValue")), 1)
    node.range = type(least) == "number" and type(most) == "number" and { least, most } or nil
  elseif node.role == "AXLink" and self.plan.urls then
    node.url = attributes:label("AXURL")
  elseif node.role == "AXMenuItem" then
    node.mark = attributes:label("AXMenuItemMarkChar")
  end
end

---@param label any The value of `AXTitleUIElement`.
---@return string?
local function title_of(label)
  if not values.is_element(label) then
    return nil
  end
  local attributes = Attributes.of(label)
  local is_secure = attributes:is_secure(attributes:label("AXRole"))
  return not is_secure and attributes:label("AXValue") or attributes:label("AXTitle")
end

---@param node Node
---@param attributes Attributes
function NodeReader:describe(node, attributes)
  local wants = self.wants
  for field, name in pairs(LABELS) do
    if wants[field] then
      node[field] = attributes:label(name)
    end
  end
  if wants.value then
    self:add_value(node, attributes)
  end
  if wants.enabled then
    node.enabled = attributes:flag("AXEnabled")
  end
  if wants.expanded then
    node.expanded = attributes:flag("AXExpanded")
  end
  if wants.expanded and node.role == "AXRow" then
    if node.expanded == nil then
      node.expanded = attributes:flag("AXDisclosing")
    end
    node.level = values.count((attributes:get("AXDisclosureLevel")))
  end
  local is_window = node.role == "AXWindow" and (wants.subrole or self.plan.roots == "front")
  node.modal = (is_window or shared.dialog_subroles[node.subrole]) and attributes:flag("AXModal") or nil
  node.focused = wants.focused and attributes:flag("AXFocused") or nil
  node.selected = wants.selected and attributes:flag("AXSelected") or nil
  node.title_element = wants.title_element and title_of((attributes:get("AXTitleUIElement"))) or nil
end

---Actions cost a round trip of their own, unless the element's record has them.
---@param node Node
---@param attributes Attributes
---@param record Record?
function NodeReader:add_actions(node, attributes, record)
  local state = {}
  for index, field in ipairs(shared.state_fields) do
    state[index] = tostring(node[field])
  end
  -- Its ends and its length stand for it, so that the records stay small.
  local whole = table.concat(state, "\0")
  local key, listed = #whole .. whole:sub(1, 80) .. whole:sub(-40), record and record.listed
  if not (listed and listed.key == key and listed.at >= (self.plan.actions_since or math.huge)) then
    local actions, problem = ax.actions(attributes.element)
    attributes.gone = attributes.gone or problem == ax.GONE
    listed = actions and { actions = actions, key = key, at = call.unix_ms() }
    if record then
      record.listed = listed
    end
  end
  node.actions = listed and listed.actions[1] and listed.actions or nil
end

---Reads a node, and notes in its visit what the walk needs to go on.
---@param visit Visit
---@return Node
---@return Attributes
function NodeReader:read(visit)
  local attributes, parent = Attributes.of(visit.element), visit.parent
  local role, role_problem = self:read_role(attributes, parent)
  local children, children_problem = attributes:get("AXChildren")
  -- Healthy elements often fail on a lesser attribute, so only these two count.
  local problem = role_problem or children_problem
  ax.require_answer(problem)
  local described = not parent or self:has_wanted_role(role)
  visit.role, visit.children = role, values.elements(children)
  if self.plan.viewport or described and self.wants.frame then
    visit.frame = attributes:frame()
  end
  ---@type Node
  local node = { role = role, index = visit.index, parent = parent and parent.position }
  node.children = visit.children[1] and #visit.children
  if described then
    node.frame = visit.frame
    self:describe(node, attributes)
    visit.modal = node.modal
    if self.wants.actions then
      local is_known = self.app_record and not problem and handles.of(visit, self.app_record)
      self:add_actions(node, attributes, is_known and visit.record or nil)
    end
  elseif self.plan.context and role == "AXStaticText" then
    self:add_value(node, attributes)
  end
  node.broken = (problem or attributes.gone) and true or nil
  node.bare = not described and not role_problem or nil
  return node, attributes
end

return NodeReader
