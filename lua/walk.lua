-- The `read` primitive: walks an app's tree without recursion, in the order that the plan describes.

local Agenda = require("agenda")
local NodeReader = require("node")
local apps = require("apps")
local ax = require("ax")
local call = require("call")
local changes = require("changes")
local handles = require("handles")
local json = require("json")
local roots = require("roots")
local rows = require("rows")
local shared = require("shared")
local system = require("system")
local viewport = require("viewport")
local windows = require("windows")

---A call that the deadline cut off sooner than this is no sign of a frozen app.
local FROZEN_SECONDS = 1
---Keeps a reply well under what the core accepts.
local MOST_BYTES = 48 << 20
---Hidden rows are sampled before whatever lies outside a clip.
local ROW_GAP = -1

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
---@field rank integer?
---@field modal boolean?
---@field latest_role string? Of its children.

---@class Root: Visit
---@field window_id integer?
---@field title string?

---@class Sample
---@field run Run
---@field gap number How far outside its clip the run's parent lies, or `ROW_GAP`.
---@field number integer Of the samples so far.

---@class Walk
---@field plan ReadPlan
---@field reader NodeReader
---@field app Element
---@field nodes string[] Encoded at once, so that the reply takes no time after the deadline for work.
---@field bytes integer
---@field matches integer
---@field agenda Agenda
---@field hidden_rows Run[] Without a viewport, all of them are read in the end.
---@field samples Sample[] With one.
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
  if self.reader.app_record and not node.bare and not node.broken then
    node.handle = handles.of(visit, self.reader.app_record)
  end
  local encoded = json.encode(node)
  self.nodes[#self.nodes + 1], self.bytes = encoded, self.bytes + #encoded
end

---@param visit Visit
---@param picks integer[]?
---@return Run
local function run_of(visit, picks)
  local count = #(picks or visit.children)
  return { parent = visit, clip = viewport.clip_within(visit), picks = picks, taken = 0, count = count }
end

---@param visit Visit
---@return boolean
local function blocks(visit)
  local is_shown = visit.role ~= "AXMenu" or visit.frame ~= nil and not viewport.is_empty(visit.frame)
  return visit.modal or shared.floating_roles[visit.role] == true and is_shown
end

---@param a Visit
---@param b Visit Another.
---@return boolean
local function precedes_in_tree(a, b)
  local is_higher = a.depth < b.depth
  while a.parent ~= b.parent do
    a, b = a.depth >= b.depth and a.parent or a, b.depth >= a.depth and b.parent or b
  end
  return a.index < b.index or a == b and is_higher
end

---@param run Run
---@param gap number
function Walk:keep_sample(run, gap)
  table.insert(self.samples, { run = run, gap = gap, number = #self.samples })
end

---@param visit Visit
---@return integer[]? picks The children to read now, unless it is all of them.
function Walk:put_off_hidden_rows(visit)
  local split = rows.split(visit)
  if split and self.plan.viewport then
    for _, index in ipairs(rows.nearest(split, self.plan.viewport)) do
      self:keep_sample(run_of(visit, { index }), ROW_GAP)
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
  local next_on_path, picks = plan.only[visit.depth + 2], nil
  if next_on_path then
    picks = { visit.children[next_on_path + 1] and next_on_path + 1 }
  elseif plan.viewport and viewport.is_closed_menu(visit) then
    return
  elseif not plan.stop_after and not self.sampling then
    local gap = plan.viewport and viewport.gap(visit)
    if gap then
      self:keep_sample(run_of(visit), gap)
      return
    elseif rows.is_large_table(visit) then
      picks = self:put_off_hidden_rows(visit)
    end
  end
  self.agenda:add(run_of(visit, picks), blocks(visit))
end

---Works the agenda off.
---@param most number
---@return integer count How many nodes it read.
function Walk:descend(most)
  local count = 0
  while count < most do
    local run, index = self.agenda:take()
    if not run then
      break
    end
    local parent = run.parent
    local visit = { element = parent.children[index], parent = parent, index = index - 1, depth = parent.depth + 1 }
    visit.clip, visit.rank = run.clip, run.rank
    self:add(visit, (self:read(visit)))
    self:enter(visit)
    count = count + 1
  end
  return count
end

---@param run Run
---@param most number
---@return integer count How many nodes it read.
function Walk:read_in_order(run, most)
  self.agenda = Agenda.new(true)
  self.agenda:add(run)
  return self:descend(most)
end

---@param limits Viewport
function Walk:sample(limits)
  self.sampling = true
  table.sort(self.samples, function(a, b)
    if a.gap ~= b.gap then
      return a.gap < b.gap
    elseif a.run.parent ~= b.run.parent then
      return precedes_in_tree(a.run.parent, b.run.parent)
    end
    return a.number < b.number
  end)
  local left = limits.total
  for _, sample in ipairs(self.samples) do
    left = left - self:read_in_order(sample.run, math.min(limits.each, left))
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
      if root.window_id and tree.server_windows then
        windows.entry(tree.server_windows, tree.pid, root.window_id, element)
      end
    end
  end
  for _, root in ipairs(roots.to_enter(self.plan, described, tree.front and tree.front + 1)) do
    self:enter(root)
    if self.plan.stop_after then
      self:descend(math.huge)
    end
  end
  self:descend(math.huge)
  if self.plan.viewport then
    self:sample(self.plan.viewport)
    return
  end
  -- The list grows meanwhile if a hidden row holds another table.
  for _, run in ipairs(self.hidden_rows) do
    self:read_in_order(run, math.huge)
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
  -- A browser builds its page once the app has been asked for its role.
  ax.read(element, "AXRole")
  local list = roots.windows(element)
  local front = roots.front(element, list)
  local on_screen = call.probe(windows.on_screen, pid)
  ---@type Tree
  local tree = { pid = pid, window_count = #list, front = front and front - 1, server_windows = on_screen }
  if roots.needs_others(plan, #list) then
    list = roots.all(element, list)
  end
  if plan.observe then
    tree.change_count, tree.quiet_ms = changes.observe(app)
  end
  local walk = setmetatable({
    plan = plan,
    reader = NodeReader.new(plan),
    app = element,
    nodes = {},
    bytes = 0,
    matches = 0,
    agenda = Agenda.new(plan.stop_after ~= nil),
    hidden_rows = {},
    samples = {},
    sampling = false,
  }, Walk)
  if plan.handles then
    walk.reader.app_record, tree.epoch = handles.begin(pid)
  end
  local failure = call.attempt(walk.run, walk, list, tree)
  tree.stopped = failure and (walk.stopped or reason_for(failure))
  tree.nodes = json.encoded_array(walk.nodes)
  return { tree = tree }
end

return { read = read }
