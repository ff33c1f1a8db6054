#include <filesystem>

#include "os/file.hpp"
#include "os/temporary_folder.hpp"
#include "project/protection.hpp"
#include "tests/unit/catch.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/checkpoints.hpp"
#include "undo/restore/journal.hpp"
#include "undo/restore/restore.hpp"
#include "undo/store/format.hpp"
#include "undo/store/objects.hpp"
#include "undo/trim.hpp"

namespace {

// A project with no git in a temporary folder, and a store beside it.
class Workshop {
 public:
  Workshop() { std::filesystem::create_directories(settings.project); }

  std::string path(const std::string& name) const { return settings.project + '/' + name; }
  void write(const std::string& name, const std::string& bytes) const {
    REQUIRE(os::replace_file(path(name), bytes, 0644));
  }
  std::string read(const std::string& name) const {
    return os::read_file(path(name), 1 << 24).value_or("(missing)");
  }

  // An opaque call that does `work`.
  undo::News call(const std::function<void()>& work) {
    const undo::Call call{.session = "s", .id = std::to_string(++calls_)};
    protection = undo::before_call(settings, call, {.opaque = true});
    work();
    return undo::after_call(settings, call);
  }

  std::vector<undo::Record> records() {
    undo::Store store = open();
    return undo::journal_here(store, false);
  }
  undo::Restored undo_last() {
    const std::vector<undo::Record> all = records();
    undo::Store store = open();
    return undo::restore(store, std::span(all).first(1), {}, "undo");
  }
  undo::Store open() const { return {settings, os::Deadline::max()}; }

  const os::TemporaryFolder folder;
  const std::string root = os::real_path(folder.path());
  undo::Settings settings{{}, root + "/state", root + "/home", root + "/home/project"};
  project::Protection protection;

 private:
  int calls_ = 0;
};

}  // namespace

TEST_CASE("an object has git's name, and a damaged one reads as nothing") {
  const Workshop shop;
  undo::Store store = shop.open();
  const undo::Id id = undo::id_of("hello\n");
  CHECK(undo::hex_of(id) == "ce013625030ba8dba906f756967f9e9ca394464a");
  REQUIRE(undo::write_object(store, id, "hello\n"));
  CHECK(undo::read_object(store, id) == "hello\n");
  std::filesystem::resize_file(store.path_of(undo::object_name(id)), 9);
  CHECK_FALSE(undo::read_object(store, id));
}

TEST_CASE("a walk has a folder's contents before its next sibling") {
  CHECK(undo::precedes("/a", "/a/z"));
  CHECK(undo::precedes("/a/z", "/a.txt"));
  CHECK_FALSE(undo::precedes("/a", "/a"));
}

TEST_CASE("a record survives being stored, and every cut of its file reads as nothing") {
  const Workshop shop;
  undo::Store store = shop.open();
  const undo::State state{1,
                          2,
                          3,
                          4,
                          5,
                          6,
                          undo::id_of("x"),
                          0640,
                          undo::Kind::link,
                          undo::Held::borrowed,
                          undo::Role::git,
                          1};
  const undo::Record record{
      .number = 7, .text = "rm", .changes = {{"/p/\xff", state, {}, true, false, true}}};
  REQUIRE(undo::Files(store).write_record(record));
  const auto read = undo::Files(store).read_record(7);
  REQUIRE(read);
  CHECK(read->changes.at(0).path == "/p/\xff");
  CHECK(read->changes[0].before == state);
  CHECK((read->changes[0].named && read->changes[0].lost && !read->changes[0].foreseen));
  const std::string bytes = store.read(undo::record_name(7)).value_or("");
  for (size_t size = 0; size < bytes.size(); ++size) {
    store.write(undo::record_name(7), bytes.substr(0, size));
    REQUIRE_FALSE(undo::Files(store).read_record(7));
  }
}

TEST_CASE("what a call removes is reported and comes back, and what it made goes") {
  Workshop shop;
  shop.write("notes.txt", "mine");
  const undo::News news = shop.call([&] {
    std::filesystem::remove(shop.path("notes.txt"));
    shop.write("new.txt", "new");
  });
  CHECK(shop.protection.is_complete());
  CHECK(news.surprises.at(0).lost == std::vector<std::string>{"notes.txt"});
  CHECK(news.surprises[0].number == shop.protection.checkpoint);
  CHECK(shop.undo_last().left.empty());
  CHECK(shop.read("notes.txt") == "mine");
  CHECK(shop.read("new.txt") == "(missing)");
}

TEST_CASE("a later edit is left alone") {
  Workshop shop;
  shop.write("a.txt", "one");
  shop.call([&] { shop.write("a.txt", "two"); });
  shop.write("a.txt", "three");
  CHECK(shop.undo_last().left.at(0).is_later_edit);
  CHECK(shop.read("a.txt") == "three");
}

TEST_CASE("a preview has the gaps of the real checkpoint, and writes nothing") {
  Workshop shop;
  shop.settings.limits.max_file_bytes = 10;
  shop.write("large.dat", std::string(11, 'x'));
  shop.write("node_modules/large.js", std::string(11, 'x'));
  const project::Protection preview = undo::preview(shop.settings, {.opaque = true});
  CHECK_FALSE(std::filesystem::exists(shop.settings.state_directory));
  shop.call([] {});
  for (const project::Protection& protection : {preview, shop.protection}) {
    REQUIRE(protection.gaps.size() == 1);
    CHECK(protection.gaps[0].cause == project::Lack::too_large);
    CHECK(protection.gap_at(shop.path("large.dat")) != nullptr);
  }
}

TEST_CASE("a withdrawn checkpoint takes no blame") {
  Workshop shop;
  shop.write("a.txt", "one");
  undo::before_call(shop.settings, {"s"}, {.opaque = true});
  undo::withdraw(shop.settings, {"s"});
  shop.write("a.txt", "two");
  CHECK(shop.records().empty());
}

TEST_CASE("the store is held to its size") {
  Workshop shop;
  shop.settings.limits.max_bytes = undo::kMegabyte;
  std::string noise(100'000, '\0');
  for (uint32_t round = 0, seed = 1; round < 30; ++round) {
    for (char& byte : noise)
      byte = static_cast<char>((seed = seed * 1'664'525 + 1'013'904'223) >> 24);
    shop.call([&] { shop.write("a.dat", noise); });
  }
  undo::trim(shop.settings);
  CHECK(undo::store_bytes(shop.settings) <= undo::kMegabyte);
  CHECK(shop.undo_last().left.empty());
}
