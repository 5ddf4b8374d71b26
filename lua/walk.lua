-- The `read` primitive: walks an app's tree without recursion, in the order that the plan describes.

local NodeReader = require("node")
local apps = require("apps")
local ax = require("ax")
local call = require("call")
local changes = require("changes")
local handles = require("handles")
local json = require("json")
local roots = require("roots")
local rows = require("rows")
local system = require("system")
local viewport = require("viewport")
local windows = require("windows")

---A call that the deadline cut off sooner than this is no sign of a frozen app.
local FROZEN_SECONDS = 1
---Keeps a reply well under what the core accepts.
local MOST_BYTES = 48 << 20

---@class Visit An element on the walk.
---@field element Element
---@field parent Visit?
---@field index integer From 0.
---@field depth integer
---@field is_window boolean?
---@field clip Frame?
---@field role string
---@field children Element[]
---@field frame Frame?
---@field position integer? In the reply, from 0.
---@field loops boolean?
---@field record Record?

---@class Root: Visit
---@field window_id integer?
---@field title string?

---@class Run Children of one node that are still to be read.
---@field parent Visit
---@field clip Frame?
---@field picks integer[]? Their positions from 1, unless it is all of them.
---@field taken integer
---@field gap number? How far outside its clip the parent lies.

---@class Walk
---@field plan ReadPlan
---@field reader NodeReader
---@field app Element
---@field app_record Record? With handles.
---@field nodes string[] Encoded at once, so that the reply takes no time after the deadline for work.
---@field bytes integer
---@field matches integer
---@field stack Run[]
---@field hidden_rows Run[]
---@field outside Run[]
---@field sampling boolean A sample puts nothing off.
---@field stopped string?
local Walk = {}
Walk.__index = Walk

---@param reason string
function Walk:stop(reason)
  self.stopped = reason
  call.fail("interrupted", reason)
end

---@param visit Visit
---@return boolean
function Walk:loops(visit)
  if visit.role == "AXApplication" and visit.element == self.app then
    return true
  end
  local above = visit.children[1] and visit.parent
  while above do
    if above.role == visit.role and above.element == visit.element then
      return true
    end
    above = above.parent
  end
  return false
end

---@param visit Visit
---@return Node
---@return Attributes
function Walk:read(visit)
  if #self.nodes >= self.plan.max_nodes or self.bytes > MOST_BYTES then
    self:stop("nodes")
  end
  return self.reader:read(visit)
end

---@param visit Visit
---@param node Node
function Walk:add(visit, node)
  visit.position, visit.loops = #self.nodes, self:loops(visit)
  node.loops = visit.loops or nil
  if self.app_record and not node.bare and not node.broken then
    node.handle = handles.of(visit, self.app_record)
  end
  local encoded = json.encode(node)
  self.nodes[#self.nodes + 1], self.bytes = encoded, self.bytes + #encoded
end

---@param visit Visit
---@param picks integer[]?
---@return Run
local function run_of(visit, picks)
  return { parent = visit, clip = viewport.clip_within(visit), picks = picks, taken = 0 }
end

---@param visit Visit
---@return integer[]? picks The children to read now, unless it is all of them.
function Walk:put_off_hidden_rows(visit)
  local split = rows.split(visit)
  if split and self.plan.viewport then
    for _, index in ipairs(rows.nearest(split, self.plan.viewport.rows)) do
      table.insert(self.hidden_rows, run_of(visit, { index }))
    end
  elseif split then
    table.insert(self.hidden_rows, run_of(visit, split.hidden))
  end
  return split and split.shown
end

---Counts a node, and lines its children up or puts them off.
---@param visit Visit
function Walk:enter(visit)
  local plan = self.plan
  self.matches = self.matches + (not visit.loops and self.reader:has_wanted_role(visit.role) and 1 or 0)
  if plan.stop_after and self.matches >= plan.stop_after then
    self:stop("enough")
  end
  if not visit.children[1] or visit.loops or visit.depth >= plan.max_depth then
    return
  end
  local run, next_on_path = run_of(visit), plan.only[visit.depth + 2]
  if next_on_path then
    run.picks = { next_on_path + 1 }
  elseif plan.viewport and viewport.is_closed_menu(visit) then
    return
  elseif not plan.stop_after and not self.sampling then
    run.gap = plan.viewport and viewport.gap(visit)
    if not run.gap and rows.is_large_table(visit) then
      run.picks = self:put_off_hidden_rows(visit)
    end
  end
  table.insert(run.gap and self.outside or self.stack, run)
end

---Works the stack off.
---@param most number
---@return integer count How many nodes it read.
function Walk:descend(most)
  local stack, count = self.stack, 0
  while stack[1] and count < most do
    local run = stack[#stack]
    run.taken = run.taken + 1
    local index = not run.picks and run.taken or run.picks[run.taken]
    local parent = run.parent
    local element = parent.children[index]
    if element then
      local visit = { element = element, parent = parent, index = index - 1, depth = parent.depth + 1, clip = run.clip }
      self:add(visit, (self:read(visit)))
      self:enter(visit)
      count = count + 1
    else
      stack[#stack] = nil
    end
  end
  return count
end

---@param limits Viewport
function Walk:sample(limits)
  self.sampling = true
  table.sort(self.outside, function(a, b)
    return a.gap < b.gap or (a.gap == b.gap and a.parent.position < b.parent.position)
  end)
  local left = limits.total
  for _, runs in ipairs({ self.hidden_rows, self.outside }) do
    for _, run in ipairs(runs) do
      self.stack = { run }
      left = left - self:descend(math.min(limits.each, left))
    end
  end
end

---@param element Element
---@param index integer From 0.
---@param is_window boolean
---@return Root
function Walk:describe_root(element, index, is_window)
  ---@type Root
  local root = { element = element, index = index, depth = 0, is_window = is_window, role = "", children = {} }
  local node, attributes = self:read(root)
  if is_window then
    root.window_id = ax.window_id(element)
    root.title = node.title or self.plan.title_hint and attributes:label("AXTitle")
    node.window_id = root.window_id
  end
  self:add(root, node)
  return root
end

---@param list Element[] The root list.
---@param tree Tree
function Walk:run(list, tree)
  -- Roots go first, so that a walk which ends early still names every window.
  local described, only = {}, self.plan.only[1]
  for index, element in ipairs(list) do
    local is_window = index <= tree.window_count
    if is_window or not only or only == index - 1 then
      local root = self:describe_root(element, index - 1, is_window)
      described[#described + 1] = root
      if root.window_id then
        windows.entry(tree.server_windows, tree.pid, root.window_id, element)
      end
    end
  end
  for _, root in ipairs(roots.to_enter(self.plan, described, tree.front and tree.front + 1)) do
    self:enter(root)
    self:descend(math.huge)
  end
  if self.plan.viewport then
    self:sample(self.plan.viewport)
    return
  end
  -- The list grows meanwhile if a hidden row holds another table.
  for _, run in ipairs(self.hidden_rows) do
    self.stack = { run }
    self:descend(math.huge)
  end
end

---@param failure Failure What ended a walk that did not stop itself.
---@return string
local function reason_for(failure)
  local cut_short = call.work_left() <= 0.001 and call.clock() - ax.started < FROZEN_SECONDS
  return (failure.kind == "timeout" or cut_short) and "time" or "not_responding"
end

---@param plan ReadPlan
---@return Output
local function read(plan)
  system.require_trust()
  local app = apps.guess(plan.app)
  local element, pid = apps.element(app), app:pid()
  local list = roots.windows(element)
  local front = roots.front(element, list)
  ---@type Tree
  local tree = { pid = pid, window_count = #list, front = front and front - 1, server_windows = windows.on_screen(pid) }
  if roots.needs_others(plan, #list) then
    list = roots.all(element, list)
  end
  tree.change_count = plan.observe and changes.observe(app) or nil
  local walk = setmetatable({
    plan = plan,
    reader = NodeReader.new(plan),
    app = element,
    nodes = {},
    bytes = 0,
    matches = 0,
    stack = {},
    hidden_rows = {},
    outside = {},
    sampling = false,
  }, Walk)
  if plan.handles then
    walk.app_record, tree.epoch = handles.begin(pid)
  end
  local failure = call.attempt(walk.run, walk, list, tree)
  tree.stopped = failure and (walk.stopped or reason_for(failure))
  tree.nodes = json.encoded_array(walk.nodes)
  return { tree = tree }
end

return { read = read }
