#include "project/work.hpp"

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace project {
namespace {

// Tools make these again by themselves, whether or not git ignores them.
constexpr std::string_view kRegenerable =
    "node_modules __pycache__ *.pyc *.pyo .pytest_cache .mypy_cache .ruff_cache .tox .nox "
    ".hypothesis .venv *.egg-info .eggs .next .nuxt .svelte-kit .turbo .parcel-cache .vite "
    ".angular .gradle .nyc_output htmlcov .coverage coverage.out *.coverprofile *.tsbuildinfo "
    ".eslintcache .DS_Store *.o *.class *.gcda *.gcno CMakeFiles CMakeCache.txt *.swp";
// Builds use these names, and so do people.
constexpr std::string_view kOutputNames =
    "build build-* build_* _build cmake-build-* dist out target bin obj lib coverage coverage.* "
    ".cache cache venv vendor tmp temp .tmp *.tmp logs *.log *.out *.test *.exe *.a *.so *.dylib "
    "*.d *.map *.prof *.pid site _site .output .docusaurus storybook-static test-results "
    "playwright-report TestResults Pods DerivedData .build .dart_tool generated .terraform tfplan "
    "*.tfplan staticfiles compile_commands.json .ipynb_checkpoints";
// Never output, even inside an output folder.
constexpr std::string_view kPrecious =
    ".env .env.* *.env *.db *.sqlite *.sqlite3 *.tfstate *.pem *.key *.jks *.keystore *.p12 .git";
// The same: these took hours to compute, or a person made them.
constexpr std::string_view kResults =
    "*.pt *.pth *.ckpt *.safetensors *.gguf *.onnx *.h5 *.hdf5 *.keras *.pkl *.joblib *.np[yz] "
    "*.parquet *.[ct]sv *.jsonl *.ipynb *.doc* *.xls* *.ppt* *.od[tsp] *.psd *.blend *.fig *.mov "
    "*.dump *.bak [a-z]*.md notes*";
// Not taken for an earlier result of the tool that is about to write there.
constexpr std::string_view kNeverBuilt =
    "*.y*ml *.toml *.ini *.conf *.cfg *.md *.csv [A-Z][A-Z][A-Z]*";
// A tool leaves one of these at the top of a folder that it owns.
constexpr std::string_view kMarkers =
    "CACHEDIR.TAG CMakeCache.txt .ninja_log meson-info pyvenv.cfg conda-meta .rustc_info.json "
    "maven-status project.assets.json modules.txt autoload.php Manifest.lock .buildinfo lcov.info "
    "bdist.* .last_build_id";
// FOLDER@MANIFEST: the tool with that manifest writes to the folder beside it.
constexpr std::string_view kOutputBeside =
    "dist@.git dist@package.json dist@pyproject.toml dist@setup.py dist@.goreleaser.y*ml "
    "coverage@package.json coverage@Gemfile target@Cargo.toml target@pom.xml target@build.sbt "
    "target@dbt_project.yml build@build.gradle* build@settings.gradle* build@pubspec.yaml "
    "build@pyproject.toml build@setup.py _build@mix.exs _build@dune-project _build@conf.py "
    ".build@Package.swift bin@*.[cf]sproj obj@*.[cf]sproj site@mkdocs.y*ml _site@_config.y*ml "
    "_site@package.json vendor@composer.json Pods@Podfile staticfiles@manage.py "
    ".output@package.json storybook-static@package.json test-results@package.json "
    "playwright-report@package.json TestResults@*.sln TestResults@*.[cf]sproj";
// Only tools give a folder one of these names.
constexpr std::string_view kToolFolders =
    ".cache .docusaurus .dart_tool .terraform .ipynb_checkpoints DerivedData cmake-build-*";
// With one of these beside it, an ignored output folder may hold kBuiltFiles.
constexpr std::string_view kManifests =
    "package.json tsconfig.json [Mm]akefile CMakeLists.txt go.mod meson.build";
constexpr std::string_view kBuiltFiles =
    "*.js *.mjs *.cjs *.d.ts *.d.[cm]ts *.css *.html *.json *.wasm *.svg *.png *.ico *.jp*g *.webp "
    "*.gif *.woff* *.ttf *.webmanifest *.xml *.cmake *.make *.obj *.tar.gz robots.txt "
    "*.LICENSE.txt [A-Z][A-Z][A-Z]*";
// Made by a compiler or a run, wherever they lie.
constexpr std::string_view kArtefacts =
    "*.log *.tmp *.pid *.prof *.exe *.dll *.pdb *.a *.so *.so.[0-9]* *.dylib *.whl *.[jw]ar a.out "
    "*.js.map *.css.map *.tfplan tfplan compile_commands.json coverage.*";
// The same, but only when git ignores them.
constexpr std::string_view kIgnoredArtefacts =
    "*.obj *.out *.test *.d *.map *.bin *.elf *.hex *.cache";

// ELF, a static library, Mach-O and a universal binary.
bool is_machine_code(std::string_view start) {
  return std::ranges::any_of(
      std::array{"\177ELF", "!<arch>\n", "\317\372\355\376", "\312\376\272\276"},
      [&](const char* magic) { return start.starts_with(magic); });
}

Nature nature_of_file(Disk& disk, const std::string& path, const Entry& entry, Evidence around,
                      bool ignored) {
  const std::string_view name = os::base_name(path);
  if (around == Evidence::owned) return Nature::output;
  const bool is_program = entry.executable && !text::contains(name, '.');
  const bool is_artefact = text::matches_any(kArtefacts, name) ||
                           (ignored && text::matches_any(kIgnoredArtefacts, name));
  const std::string start = ignored && (is_program || is_artefact) ? disk.first_bytes(path) : "";
  if (is_machine_code(start)) return Nature::output;
  if (is_artefact || text::contains(start, '\0') ||
      (around == Evidence::likely &&
       (entry.kind == Entry::Kind::link || text::matches_any(kBuiltFiles, name))))
    return Nature::likely_output;
  return around == Evidence::none ? Nature::work : Nature::doubtful;
}

}  // namespace

Evidence evidence_for(Disk& disk, const std::string& folder, bool ignored) {
  const std::string name(os::base_name(folder));
  const auto any_in = [&](const std::string& place, std::string_view patterns,
                          const std::string& prefix = "") {
    return std::ranges::any_of(disk.names_in(place), [&](const std::string& file) {
      return text::matches_any(patterns, prefix + file);
    });
  };
  const bool named = text::matches_any(kOutputNames, name);
  // CMake can be run in a source folder, which then has its marker too.
  if ((named || ignored) && any_in(folder, kMarkers) && (named || !any_in(folder, kManifests)))
    return Evidence::owned;
  if (!named) return Evidence::none;
  if (text::matches_any(kToolFolders, name)) return Evidence::owned;
  // With no git to say that it is ignored, a `build` beside setup.py may as well hold scripts.
  if (any_in(os::parent_of(folder), kOutputBeside, name + '@'))
    return ignored ? Evidence::owned : Evidence::likely;
  if (!ignored) return Evidence::none;
  return any_in(os::parent_of(folder), kManifests) ? Evidence::likely : Evidence::named;
}

Nature nature_of(Disk& disk, const std::string& path, const Entry& entry, Evidence around,
                 const std::function<Standing()>& standing) {
  std::string_view name = os::base_name(path);
  if (is_regenerable(name)) return standing() == Standing::tracked ? Nature::work : Nature::output;
  // A database is no use without its newest writes, which lie beside it.
  if (name.ends_with("-wal")) name.remove_suffix(4);
  if (is_precious(name) || text::matches_any(kResults, name)) return Nature::work;
  const auto nature_if = [&](bool ignored) {
    if (entry.kind != Entry::Kind::directory)
      return nature_of_file(disk, path, entry, around, ignored);
    const Evidence best =
        around == Evidence::owned ? around : std::max(around, evidence_for(disk, path, ignored));
    return best == Evidence::owned  ? Nature::output
           : best == Evidence::none ? Nature::work
                                    : Nature::doubtful;
  };
  const Nature if_ignored = nature_if(true);
  if (if_ignored == Nature::work) return if_ignored;
  // Someone who has a repository and leaves a file unignored may mean to commit it.
  const Standing known = standing();
  return known == Standing::ignored       ? if_ignored
         : known == Standing::unversioned ? nature_if(false)
                                          : Nature::work;
}

bool is_regenerable(std::string_view name) {
  return text::matches_any(kRegenerable, name);
}

bool is_named_as_output(std::string_view name) {
  return is_regenerable(name) || text::matches_any(kOutputNames, name);
}

bool is_precious(std::string_view name) {
  return text::matches_any(kPrecious, name);
}

bool is_test_path(std::string_view path) {
  return std::ranges::any_of(text::split(path, "/"), [](std::string_view name) {
    return text::matches_any(
        "test tests spec specs __tests__ e2e testdata *.Tests test_*.* *_test.* *_spec.* *.test.* "
        "*.spec.* *Test.* *Tests.* conftest.py tests.py",
        name);
  });
}

bool could_be_built(std::string_view name) {
  return !is_precious(name) && !text::matches_any(kNeverBuilt, name);
}

}  // namespace project
