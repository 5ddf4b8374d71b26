-- Reads one element into a node of the contract, in as few AX calls as its plan allows.

local Attributes = require("attributes")
local ax = require("ax")
local text = require("text")
local values = require("values")

---@class NodeReader
---@field plan ReadPlan
---@field role string? The plan's, folded.
---@field wants table<string, boolean> The plan's fields.
---@field wanted table<string, boolean> Whether each role met so far is the plan's.
---@field many boolean Whether a described node needs more attributes than two calls would fetch.
---@field previous string The role of the node read last.
---@field followers table<string, string?> The role that came next, by parent's role and previous role.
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
    previous = "",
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
---@param parent_role string?
---@return string role
---@return string? problem
function NodeReader:read_role(attributes, parent_role)
  local is_root, surroundings = not parent_role, (parent_role or "") .. " " .. self.previous
  if parent_role ~= "AXScrollArea" and self:is_worth_fetching_all(self.followers[surroundings], is_root) then
    attributes:fetch_all()
  end
  local value, problem = attributes:get("AXRole")
  local role = values.label(value)
  if self:is_worth_fetching_all(role, is_root) then
    attributes:fetch_all()
  end
  self.followers[surroundings], self.previous = role, role or ""
  return self.previous, problem
end

---@param node Node
---@param attributes Attributes
function NodeReader:add_value(node, attributes)
  if not attributes:is_secure(node.role) then
    local value, cut = values.scalar(attributes:get("AXValue"), self.plan.value_limit)
    if value ~= "" then
      node.value = value
    end
    node.value_cut = cut or nil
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
  node.focused = wants.focused and attributes:flag("AXFocused") or nil
  node.selected = wants.selected and attributes:flag("AXSelected") or nil
  node.title_element = wants.title_element and title_of((attributes:get("AXTitleUIElement"))) or nil
  if wants.actions then
    local actions, problem = ax.actions(attributes.element)
    node.actions = actions and actions[1] and actions or nil
    attributes.gone = attributes.gone or problem == ax.GONE
  end
end

---Reads a node, and notes in its visit what the walk needs to go on.
---@param visit Visit
---@return Node
---@return Attributes
function NodeReader:read(visit)
  local attributes, parent = Attributes.of(visit.element), visit.parent
  local role, role_problem = self:read_role(attributes, parent and parent.role)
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
  elseif self.plan.context and role == "AXStaticText" then
    self:add_value(node, attributes)
  end
  node.broken = (problem or attributes.gone) and true or nil
  node.bare = not described and not role_problem or nil
  return node, attributes
end

return NodeReader
