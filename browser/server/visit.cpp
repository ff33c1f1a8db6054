#include "browser/server/visit.hpp"

#include "browser/failure.hpp"
#include "browser/loop/loop.hpp"
#include "browser/loop/reading.hpp"
#include "browser/loop/result.hpp"
#include "browser/memory/flow_replay.hpp"
#include "browser/memory/memory.hpp"
#include "browser/memory/runs.hpp"
#include "browser/memory/site_run.hpp"
#include "browser/memory/store.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr size_t kNotesBytes = 3000;
constexpr int kMostHandOffs = 3;

class Visit {
 public:
  Visit(const ToolRequest& call, Spaces& spaces, text::Secrets& secrets, Caller& caller,
        const Log& log)
      : call_(call),
        spaces_(spaces),
        task_(read_task(call.arguments, call.permit)),
        identity_(task_.identity),
        adviser_(call.setup.endpoint, [this] { spaces_.pump(identity_); }),
        job_{task_, progress_, secrets, adviser_, caller, log} {
    hide_secret_values();
    if (call.tool == Tool::browse_act) step_ = read_step(call.arguments, task_);
  }

  Json run() {
    if (call_.tool == Tool::site_run) {
      tool_ = prepare_site_tool(call_.arguments, call_.permit, task_, job_.secrets, adviser_);
      hide_secret_values();  // A flow brings values of its own.
      if (!tool_ && task_.url.empty()) {
        return result_of(
            {Status::delegate, "no saved flow suits the goal: give a url to try it anew"});
      }
    }
    if (runs_page_tool()) {
      if (auto ending = ask_before_page_tool(*tool_, call_.permit, job_)) return result_of(*ending);
    } else if (!task_.goal.empty() && !tool_) {
      adviser_.require_key();
    }
    Space& space = spaces_.enter(task_, call_.permit);
    const int number = space.number;
    identity_ = space.identity;
    const Ending ending = work_safely(space);
    Json result = result_of(ending);
    if (task_.finish) spaces_.close(number);
    if (spaces_.contains(number)) result["space"] = number;
    remember(ending.status, result);
    return result;
  }

 private:
  void hide_secret_values() {
    for (const SuppliedValue& value : task_.values) {
      if (value.secret) job_.secrets.add(value.text);
    }
  }

  bool runs_page_tool() const { return tool_ && !tool_->flow; }
  bool pursues_goal() const {
    return call_.tool == Tool::browse_do || (call_.tool == Tool::site_run && !runs_page_tool());
  }

  // A window that does not open, or that the person closes, leaves the wall as the reason.
  Ending ending_after(const Failure& failure) const {
    if (!wall_) return {Status::error, failure.what()};
    return {wall_->status, wall_->info + "; " + failure.what()};
  }

  // A failure that leaves the tab alive still has its console and requests to tell of.
  Ending work_and_report(Space& space) {
    Ending ending;
    try {
      ending = work(space);
    } catch (const BrowserLost&) {
      throw;
    } catch (const TaskLost&) {
      throw;
    } catch (const Failure& failure) {
      ending = {Status::error, failure.what()};
    }
    if (space.tab == nullptr) return ending;
    Journal& journal = space.tab->journal();
    reached_goal_ = ending.status == Status::done;
    if (pursues_goal() || step_) {
      const Trouble trouble =
          journal.trouble_since(step_ ? start_ : progress_.start, space.origins, job_.secrets);
      qualify(ending, trouble, progress_, step_ ? earlier_steps_ : 0);
    }
    const Disclosure wanted{text::flag_field(call_.arguments, "console"),
                            text::flag_field(call_.arguments, "network"),
                            pursues_goal() && ending.status == Status::done};
    ending.details.update(journal.report(wanted, space.origins, job_.secrets));
    for (const std::string& request : space.tab->holds().take_dropped()) {
      ending.details["dropped_requests"].push_back(text::clip(job_.secrets.redact(request), 300));
    }
    return ending;
  }

  // Steps that worked can become a flow, even on a page that logs an error along the way.
  Status status_to_keep(Status status) const {
    return reached_goal_ && status == Status::likely_done ? Status::done : status;
  }

  Ending work_safely(Space& space) {
    Ending ending;
    try {
      ending = work_and_report(space);
    } catch (const BrowserLost& lost) {
      spaces_.close_browser(identity_);
      return ending_after(lost);
    } catch (const TaskLost& lost) {
      spaces_.close(space.number);
      return ending_after(lost);
    } catch (const std::exception& failure) {
      ending = {Status::error, failure.what()};
    }
    if (pursues_goal() && ending.status != Status::done) space.unfinished = {task_, progress_};
    if (step_) record_step(space, ending);
    spaces_.leave(space);
    if (space.url.empty()) spaces_.close(space.number);
    return ending;
  }

  // Goes on with the space's unfinished run if this call has its goal and no address, or repeats it
  // with a confirmation. Values carry over only while the task gains no origin, so that no secret
  // goes anywhere new.
  bool resume(Space& space) {
    auto unfinished = std::exchange(space.unfinished, {});
    if (!unfinished || unfinished->task.goal != task_.goal) return false;
    const PageTask& earlier = unfinished->task;
    const bool repeated = !task_.confirm.empty() && task_.url == earlier.url &&
                          std::ranges::equal(task_.values, earlier.values, {}, &SuppliedValue::text,
                                             &SuppliedValue::text);
    if (!task_.url.empty() && !repeated) return false;
    task_.url = earlier.url;
    if (task_.require.empty()) task_.require = earlier.require;
    progress_ = std::move(unfinished->progress);
    progress_.actions = progress_.rounds = 0;
    progress_.downloads.clear();
    if (task_.require != earlier.require) {
      progress_.reached = 0;
      progress_.scores.clear();
    }
    earlier_steps_ = progress_.steps.size();
    for (const SuppliedValue& value : earlier.values) {
      if (task_.value_named(value.name) == nullptr && !unfinished->widened &&
          std::ranges::includes(earlier.origins, space.origins)) {
        task_.values.push_back(value);
      }
    }
    return true;
  }

  // A step of `act` joins the space's unfinished run, or begins one.
  void join_run(Space& space) {
    if (!space.unfinished) space.unfinished = {{.url = space.url, .origins = space.origins}};
    progress_ = space.unfinished->progress;
    progress_.downloads.clear();
    earlier_steps_ = progress_.steps.size();
    // Each text needs a name of its own to become an argument of a flow.
    for (SuppliedValue& value : task_.values) {
      const std::string given = value.name;
      for (int number = 2;; ++number) {
        const SuppliedValue* earlier = space.unfinished->task.value_named(value.name);
        if (earlier == nullptr || earlier->text == value.text) break;
        value.name = given + "_" + std::to_string(number);
      }
    }
  }

  void record_step(Space& space, Ending& ending) const {
    auto& [task, progress, run, widened] = space.unfinished.value();
    progress = progress_;
    if (progress_.steps.size() == earlier_steps_ || !progress_.steps.back().performed()) return;
    widened = widened || !std::ranges::includes(task.origins, space.origins);
    task.origins.insert(space.origins.begin(), space.origins.end());
    for (const SuppliedValue& value : task_.values) {
      if (task.value_named(value.name) == nullptr) task.values.push_back(value);
    }
    const Status status = status_to_keep(ending.status);
    run = keep_run(make_flow(task, progress, job_.secrets), status, run);
    if (status == Status::done && !run.empty()) ending.details["run"] = run;
  }

  // An address starts the indices anew, and ends a run whose steps would no longer lead there.
  void start_afresh(Space& space) const {
    if (call_.tool == Tool::browse_look) space.shown = {};
    if (space.unfinished &&
        (call_.tool == Tool::browse_look || space.unfinished->task.goal.empty())) {
      space.unfinished.reset();
    }
    if (space.tab != nullptr) space.tab->journal().forget();
  }

  Ending work(Space& space) {
    std::string address = task_.url;
    if (step_) join_run(space);
    if (pursues_goal()) {
      if (resume(space)) address.clear();
      if (task_.url.empty()) task_.url = space.url;
      progress_.notes =
          notes_about(address.empty() ? space.url : address, job_.secrets, kNotesBytes);
    }
    if (!address.empty()) start_afresh(space);
    if (space.tab == nullptr && !address.empty()) space.url.clear();
    task_.origins = space.origins;
    progress_.approval = task_.confirm;
    const bool shown = task_.headed || (task_.hand_off && obstacle_to_hand_off(space).empty());
    for (int hand_offs = 0;; ++hand_offs) {
      Tab& tab = spaces_.open(space, call_.setup.executable, shown, task_.downloads);
      Ending ending = work_in(space, tab, std::exchange(address, ""), hand_offs == 0);
      if (!ending.person_can_help || hand_offs == kMostHandOffs) return ending;
      if (const std::string obstacle = obstacle_to_hand_off(space); !obstacle.empty()) {
        ending.info += "; " + obstacle;
        return ending;
      }
      wall_ = ending;
      const bool continued = hand_off(space, ending.info);
      wall_.reset();
      if (!continued) {
        ending.info += "; the person did not continue";
        return ending;
      }
      // Signing in seldom ends on the page where a flow begins.
      if (tool_ && ending.status == Status::needs_login && progress_.steps.empty())
        address = task_.url;
    }
  }

  Ending work_in(Space& space, Tab& tab, const std::string& address, bool first) {
    Actor actor(job_, tab);
    if (call_.tool == Tool::browse_read) actor.annotate();
    const auto note_page = [&] {
      if (tab.allows(tab.page().url())) space.url = tab.page().url();
      if (actor.snapshot().id != 0) page_ = actor.snapshot();
    };
    try {
      std::optional<Ending> ending = actor.open(address);
      if (!ending && first && task_.hand_off) {
        ending = {.status = Status::delegate,
                  .info = "the task starts with you",
                  .person_can_help = true};
      }
      if (!ending) ending = do_task(actor, tab, space.shown);
      if (pursues_goal() && ending->status <= Status::likely_done) actor.await_late_requests();
      if (auto held = actor.check_holds()) ending = std::move(held);
      note_page();
      return *ending;
    } catch (const Failure&) {
      note_page();
      throw;
    }
  }

  Ending do_task(Actor& actor, Tab& tab, Shown& shown) {
    if (step_) return take_step(actor, tab, *step_, shown);
    if (call_.tool == Tool::browse_look) {
      return look_at_page(actor, tab, read_look(call_.arguments), shown);
    }
    if (call_.tool == Tool::browse_check) return check_page(actor);
    if (call_.tool == Tool::browse_read) return read_page(actor, read_look(call_.arguments).skip);
    if (runs_page_tool()) return run_page_tool(*tool_, actor, tab);
    actor.resume_hold();
    if (progress_.steps.empty()) progress_.diverged = false;  // A login may have been all it took.
    if (tool_ && !progress_.diverged) {
      if (auto ending = replay_flow(*tool_->flow, actor)) return *ending;
    }
    if (adviser_.available()) return pursue_goal(actor);
    if (progress_.diverged) {
      return {Status::delegate, "the flow does not fit the page, and Jev has no key: look and act"};
    }
    return {Status::likely_done, "the flow took all its steps; Jev has no key to check the end"};
  }

  std::string obstacle_to_hand_off(const Space& space) const {
    if (!job_.caller.has_person()) return "nobody can be asked to take over";
    return spaces_.can_show(space) ? "" : "nobody can be asked: there is no display for a window";
  }

  bool hand_off(Space& space, const std::string& reason) {
    Tab& tab = spaces_.open(space, call_.setup.executable, true, task_.downloads);
    job_.caller.report("handing over: " + reason);
    const std::string message =
        "The browser task on " +
        text::join(std::vector(space.origins.begin(), space.origins.end()), ", ") +
        " has paused: " + reason +
        ".\nUse the browser window, then choose Continue, or Finish to stop.";
    const bool continued = tab.lend([&] {
      return job_.caller.ask_to_continue(job_.secrets.redact(message), [&] { tab.pump(); });
    });
    tab.return_to_origins(space.url);
    return continued;
  }

  Json result_of(const Ending& ending) const {
    Json result = result_for(ending, page_, adviser_.usage(), start_);
    if (pursues_goal()) result.update(account_of(job_, ending.status, page_, earlier_steps_));
    if (step_) result["actions"] = actions_of(progress_, earlier_steps_);
    if (!progress_.downloads.empty()) result["downloads"] = progress_.downloads;
    if (call_.tool == Tool::site_run) {
      result[runs_page_tool() ? "page_tool" : "flow"] = tool_ ? Json(tool_->name) : Json();
    }
    return result;
  }

  // The task has happened, so failing to keep a record of it must not hide its result.
  void remember(Status status, Json& result) const {
    if (pursues_goal()) {
      const Status kept = status_to_keep(status);
      const std::string id = keep_run(make_flow(task_, progress_, job_.secrets), kept, "");
      if (kept == Status::done && !id.empty()) result["run"] = id;
    }
    const bool recovered = status == Status::done && progress_.diverged;
    try {
      if (tool_) {
        StoreWriter().count_use(tool_->site.id, tool_->name,
                                recovered ? "recovered" : name_of(status));
      }
    } catch (const Failure& failure) {
      result["warning"] = failure.what();
    }
  }

  const ToolRequest& call_;
  Spaces& spaces_;
  PageTask task_;
  Identity identity_;
  Progress progress_;
  Adviser adviser_;
  Job job_;
  std::optional<SiteTool> tool_;
  std::optional<StepRequest> step_;
  Snapshot page_;
  std::optional<Ending> wall_;  // While the person is asked to get past it.
  size_t earlier_steps_ = 0;    // Of the call that this one goes on from.
  bool reached_goal_ = false;   // By what the page shows, before its errors are weighed.
  os::Deadline start_ = os::Clock::now();
};

}  // namespace

Json visit(const ToolRequest& call, Spaces& spaces, text::Secrets& secrets, Caller& caller,
           const Log& log) {
  return Visit(call, spaces, secrets, caller, log).run();
}

}  // namespace browser
