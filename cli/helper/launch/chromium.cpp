#include "cli/helper/launch/chromium.h"

#include "cli/client/base/log_files.h"
#include "cli/client/base/records.h"
#include "cli/client/platform/machine.h"
#include "cli/client/platform/processes.h"
#include "ipc/base/text.h"

namespace bsk::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPipeForbidden = "remote debugging is disallowed";
// Work that only helps someone who is watching; docs/platforms-and-performance.md says what each costs.
constexpr const char* kOnlyForPeople =
    "--disable-features=DeferRendererTasksAfterInput,BackForwardCache,RenderDocument,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,AutofillServerCommunication";
// Only the browser's own animations: a page's run as usual.
constexpr const char* kStillToolbar = "--animation-duration-scale=0";
// A frame may otherwise load 1,024 pictures at once, and the reports of their answers would hold up every other tab.
constexpr const char* kLoadLimitTrial = "--force-fieldtrials=RendererSideResourceScheduler/bsk";
constexpr const char* kLoadLimit = "--force-fieldtrial-params=RendererSideResourceScheduler.bsk:limit/128";

// Google's own builds ignore --load-extension.
bool is_branded_chrome(const fs::path& program) {
  std::error_code ignored;
  return lower_case(canonical(program, ignored).filename().string()).find("chrome") != std::string::npos;
}

Status prepare_temporary_profile(const LaunchPlan& plan) {
  // No request rule sees a preconnect or a name that is looked up ahead, so either would get past a token's domains.
  constexpr int kNeverPredict = 2;
  Json preferences = Json::object({{"net", Json::object({{"network_prediction_options", kNeverPredict}})}});
  if (plan.options.headless) {
    // Nobody is there to be offered any of these, and each adds to every navigation.
    preferences.set("autofill", Json::object({{"profile_enabled", false}, {"credit_card_enabled", false}}));
    preferences.set("credentials_enable_service", false);
    preferences.set("history", Json::object({{"saving_disabled", true}}));
    preferences.set("translate", Json::object({{"enabled", false}}));
  }
  if (plan.is_disposable) {
    // Otherwise what a page saves by itself would land in the user's own folder, and outlive the lease.
    const Json place = Json::object({{"default_directory", (plan.profile / "Downloads").string()}});
    preferences.set("download", place);
    preferences.set("savefile", place);
  }
  if (auto made = make_private_folder(plan.profile / "Default"); !made) return made;
  return replace_file(plan.profile / "Default" / "Preferences", to_text(preferences), Durability::survives_crash);
}

std::vector<std::string> flags_for(const LaunchPlan& plan) {
  std::vector<std::string> flags{cat("--user-data-dir=", profile_as_given(plan.profile)),
                                 "--no-first-run",
                                 "--no-default-browser-check",
                                 "--disable-background-networking",
                                 "--disable-component-update",
                                 "--disable-sync",
                                 "--hide-crash-restore-bubble",
                                 "--silent-debugger-extension-api",
                                 kLoadLimitTrial,
                                 kLoadLimit};
  // On Windows, a browser would otherwise hand over to a second process, as Chrome does for an administrator.
  flags.insert(flags.end(), {"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"});
  // Without a screen's size, windows are clamped to 800x600.
  if (plan.options.headless)
    flags.insert(flags.end(), {"--headless", "--screen-info={1920x1080}", kOnlyForPeople, kStillToolbar});
  // The monitor's pipe would set navigator.webdriver, and some sites then refuse the person who signs in at this
  // window.
  if (!plan.options.headless) flags.emplace_back("--disable-blink-features=AutomationControlled");
  // A throw-away profile is not worth a prompt to unlock the keyring.
  if (!plan.keeps_profile()) flags.insert(flags.end(), {"--password-store=basic", "--use-mock-keychain"});
  if (is_root()) flags.emplace_back("--no-sandbox");

  // The browser reads only the last of these flags.
  constexpr std::string_view kEnable = "--enable-features=";
  std::string features = cat(kEnable, "WebMCP");
  for (const std::string& flag : plan.options.browser_arg) {
    if (flag.starts_with(kEnable))
      features += cat(',', flag.substr(kEnable.size()));
    else
      flags.push_back(flag);
  }
  flags.push_back(std::move(features));

  if (!is_branded_chrome(plan.browser.program)) {
    const std::string extension = plan.files.extension().string();
    flags.push_back(cat("--load-extension=", extension));
    // The person's own extensions, which may include bsk's with its key, must not run a second time.
    if (plan.runs_on_copy()) flags.push_back(cat("--disable-extensions-except=", extension));
  }
  return flags;
}

// The browser's words may be in another language, so the last hint allows for every cause.
std::string hint_for_refusal(const std::string& words) {
  const auto says = [&](std::string_view part) { return words.find(part) != std::string::npos; };
  if (says("admin"))
    return "see chrome://policy in that browser: its administrator must allow unpacked extensions and remote "
           "debugging; or set BSK_BROWSER to another";
  if (says("or greater")) return "update that browser, or set BSK_BROWSER to a newer one";
  return cat(kIfExtensionIsDamaged, "; otherwise set BSK_BROWSER to another browser");
}

}  // namespace

Status Chromium::start(const LaunchPlan& plan) {
  Launch launch{.program = plan.browser.program,
                .arguments = flags_for(plan),
                .handles = {Launch::kNullDevice, Launch::kNullDevice, Launch::kNullDevice}};
  if (auto piped = extension_.prepare(launch, plan.files.extension(), plan.is_disposable); !piped) return piped;
  if (!plan.keeps_profile())
    if (auto prepared = prepare_temporary_profile(plan); !prepared) return prepared;
  if (plan.is_disposable) {
    launch.arguments.push_back(cat("--disk-cache-dir=", (plan.profile / "Cache").string()));
    launch.environment["BREAKPAD_DUMP_LOCATION"] = (plan.profile / "Crashes").string();
  }
  launch.arguments.emplace_back("about:blank");
  if (plan.route && plan.route->display)
    if (auto enclosed = enclosure_.emplace(plan.place, *plan.route).enclose(launch); !enclosed) return enclosed;

  if (auto started = spawn(std::move(launch), plan); !started) return started;
  needs_pipe_ = is_branded_chrome(plan.browser.program);
  extension_.start(needs_pipe_);
  return enclosure_ ? enclosure_->guard(pid()) : kOk;
}

Status Chromium::check_loading(const LaunchPlan& plan) const {
  std::optional<std::string> refusal = extension_.refusal();
  const auto forbids_pipe = [](const std::string& line) { return line.find(kPipeForbidden) != std::string::npos; };
  if (needs_pipe_ && !refusal)
    if (const auto said = last_lines({plan.files.log()}, 1, forbids_pipe); said && !said->empty())
      refusal = said->front();
  if (!refusal) return kOk;
  return Error{Code::local, cat(plan.browser.program.string(), " refused to load bsk's extension: ", *refusal),
               hint_for_refusal(*refusal)};
}

// No signal reaches a browser inside a Flatpak, and Windows has none for one without windows.
void Chromium::ask_to_quit() {
  if (!extension_.close_browser()) ask_browser_to_quit(pid());
}

void Chromium::stop_watching() {
  extension_.stop();
  enclosure_.reset();
}

}  // namespace bsk::cli
