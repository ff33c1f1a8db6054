#include "text/redact/commands.hpp"

#include "text/redact/shapes.hpp"

namespace text::redaction {
namespace {

enum class Takes {
  value,    // The value of one of the options.
  joined,   // The same, but a separate word is usually something else.
  pair,     // What follows the name in the option's `user:password` or `name=value`.
  cookies,  // The option's value, unless that is a file.
  last,     // The last operand, if there are two or more. With options, only if one is given.
  sole,     // The last operand, even if it is the only one.
  pairs,    // What follows the name in each operand.
  input,    // Its input. With options, only if one is given.
};

struct Usage {
  std::string_view programs;
  std::string_view subcommands;  // One of them must be there. Operands count from it.
  Takes takes;
  std::string_view options;
};

constexpr std::string_view kSecretStores =
    "gh glab az aws gcloud doppler wrangler pulumi dotnet netlify vercel fly flyctl supabase "
    "firebase infisical docker podman";

constexpr auto kUsages = std::to_array<Usage>({
    {"mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb mariadb-dump 7z 7za 7zz "
     "rar unrar",
     "", Takes::joined, "-p"},
    {"sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport login cqlsh "
     "cypher-shell useradd usermod twine xfreerdp rdesktop rabbitmqadmin nxc",
     "", Takes::value, "-p"},
    {"sqlcmd bcp isql zip unzip mosquitto_pub mosquitto_sub ipmitool", "", Takes::value, "-P"},
    {"redis-cli valkey-cli redis-benchmark", "", Takes::value, "-a"},
    {"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", "", Takes::value, "-w"},
    {"ldappasswd slappasswd", "", Takes::value, "-s"},
    {"ssh-keygen", "", Takes::value, "-N -P"},
    {"openssl", "enc aes-256-cbc aes-128-cbc", Takes::value, "-k -K"},
    {"security", "add-generic-password add-internet-password", Takes::value, "-w"},
    {"security", "unlock-keychain create-keychain import", Takes::value, "-p -P"},
    {"snmpwalk snmpget", "", Takes::value, "-c -A -X"},
    {"influx snyk codecov", "", Takes::value, "-t"},
    {"nuget", "push", Takes::value, "-k"},
    {kSecretStores, "secret secrets variable put-parameter", Takes::value, "-b --body --value"},
    {"curl", "", Takes::pair, "-u -U -E --user --proxy-user --cert"},
    {"http https xh", "", Takes::pair, "-a"},
    {"ab", "", Takes::pair, "-A -P"},
    {"smbclient rpcclient lftp etcdctl", "", Takes::pair, "-U -u --user"},
    {"kubectl oc", "secret", Takes::pair, "--from-literal"},
    {"curl", "", Takes::cookies, "-b"},
    {"htpasswd", "", Takes::last, "-b"},
    {"rabbitmqctl", "add_user change_password authenticate_user", Takes::last, ""},
    {"wpa_passphrase", "", Takes::last, ""},
    {"poetry", "pypi-token", Takes::sole, ""},
    {"poetry composer", "http-basic", Takes::last, ""},
    {"composer", "github-oauth gitlab-token gitlab-oauth bearer", Takes::sole, ""},
    {"mc", "alias", Takes::last, ""},
    {"net", "use user", Takes::last, ""},
    {"pulumi", "set", Takes::last, "--secret"},
    {"dotnet doppler", "user-secrets secrets", Takes::last, ""},
    {"fly flyctl supabase doppler infisical", "secrets", Takes::pairs, ""},
    {"vault", "put patch", Takes::pairs, ""},
    {"sqlplus expdp impdp", "", Takes::pairs, ""},
    {"passwd chpasswd smbpasswd vncpasswd kinit cryptsetup su sshpass secret-tool mkpasswd keyring",
     "", Takes::input, ""},
    {"sudo", "", Takes::input, "-S --stdin"},
    {"htpasswd", "", Takes::input, "-i"},
    {"pass gopass", "insert", Takes::input, ""},
    {"vercel", "env", Takes::input, ""},
    {"ansible-vault", "encrypt_string", Takes::input, ""},
    {kSecretStores, "secret secrets", Takes::input, ""},
});
constexpr std::string_view kPrinters = "echo printf yes";
constexpr std::string_view kOtherStarts = "echo printf yes vault cargo ngrok openssl snyk";

// Asked of every word, so a table of the names' first letters and lengths settles most.
bool starts_reading(std::string_view word) {
  static constexpr auto kLengths = [] {
    std::array<std::array<unsigned, 32>, 32> table{};
    const auto add = [&](std::string_view names) {
      for (size_t at = 0, end = 0; at < names.size(); at = end + 1) {
        for (end = at; end < names.size() && names[end] != ' ';) ++end;
        table[names[at] & 31][names[end - 1] & 31] |= 1U << (end - at);
      }
    };
    for (const Usage& usage : kUsages) add(usage.programs);
    add(kOtherStarts);
    return table;
  }();
  if (word.size() > 31 || (kLengths[word[0] & 31][word.back() & 31] >> word.size() & 1) == 0)
    return false;
  return one_of(word, kOtherStarts) || std::ranges::any_of(kUsages, [&](const Usage& usage) {
           return one_of(word, usage.programs);
         });
}

struct Command {
  std::vector<Span> words;  // With their quotes.
  std::vector<Span> here_strings;
  Span output;  // The file after `>`.
  bool here_document = false;
  size_t end = 0;
};

size_t end_of_word(const Source& source, size_t at) {
  for (int depth = 0; at < source.size() && source[at] != '\n';) {
    if (depth == 0 && contains(" \t\r;&|<>)", source[at])) break;
    if (const auto literal =
            contains("\"'\\", source[at]) ? source.literal_at(at, source.size()) : std::nullopt) {
      // A quote that never closes is the end of a string that the command stands in.
      if (literal->to == source.size() || is_space(source[literal->to])) break;
      at = source.skip("\\", literal->to) + 1;
      continue;
    }
    if (source[at] == '\\' && is_space(source[at + 1])) break;
    depth += source[at] == '(' ? 1 : source[at] == ')' ? -1 : 0;
    ++at;
  }
  return at;
}

Command command_at(const Source& source, size_t at) {
  const auto past_blanks = [&](size_t place) {
    place = source.skip(" \t", place);
    return source[place] == '\\' && is_space(source[place + 1]) ? source.skip(kBlanks, place + 1)
                                                                : place;
  };
  Command command;
  while (true) {
    const size_t sign = past_blanks(at);
    const std::string_view redirection =
        source.of({sign, contains("<>", source[sign]) ? source.skip("<>&", sign) : sign});
    at = past_blanks(sign + redirection.size());
    const Span word{at, end_of_word(source, at)};
    if (word.from == word.to) break;
    at = word.to;
    if (redirection.empty() && !(all_digits(source.of(word)) && source[at] == '>'))
      command.words.push_back(word);
    if (redirection == "<<<") command.here_strings.push_back(word);
    if (redirection == "<<") command.here_document = true;
    if (redirection == ">" || redirection == ">>") command.output = word;
  }
  command.end = at;
  return command;
}

// Where the value starts if `word` gives the option, alone or among joined ones: `-u`, `-su`,
// `-uadmin`, `--user=admin`. That is the word's length if the value is the next word.
std::optional<size_t> value_offset(std::string_view word, const Usage& usage) {
  for (const std::string_view option : split(usage.options)) {
    if (word == option) return word.size();
    if (word.starts_with(option) && word[option.size()] == '=') return option.size() + 1;
    if (option.size() > 2 || word.size() < 3 || word[0] != '-' || word[1] == '-') continue;
    const size_t letter = word.find(option[1]);
    if (letter == 1) return 2;
    if (letter > 6 || !std::ranges::all_of(word.substr(1, letter), is_alpha)) continue;
    // In `-uapp` the letters are another option's value, so more must speak for a secret.
    const bool gate = usage.takes == Takes::last || usage.takes == Takes::input;
    const std::string_view rest = word.substr(letter + 1);
    if (gate || (rest.empty() ? usage.takes != Takes::joined
                              : usage.takes == Takes::pair && contains(rest, ':')))
      return letter + 1;
  }
  return std::nullopt;
}

Span unquoted(const Source& source, Span word) {
  const auto literal = source.literal_at(word.from, word.to - word.from);
  return literal && source.skip("\\", literal->to) + 1 >= word.to ? *literal : word;
}

void hide_word(Source& source, Span word) {
  const Span inside = unquoted(source, word);
  const std::string_view text = source.of(inside);
  const bool runs = source[inside.from - 1] != '\'' && contains_any(text, "$( `");
  if (!source.refers(inside.from) && !runs && text != "-") source.hide(inside);
}

void hide_after_name(Source& source, Span word, std::string_view separators) {
  const Span inside = unquoted(source, word);
  const size_t separator = source.of(inside).find_first_of(separators);
  if (separator != std::string_view::npos)
    hide_word(source, {inside.from + separator + 1, inside.to});
}

// The words after the usage's program and subcommand, if the command has both.
std::optional<std::span<const Span>> arguments_for(const Source& source,
                                                   std::span<const Span> words,
                                                   const Usage& usage) {
  for (const std::string_view names : {usage.programs, usage.subcommands}) {
    if (names.empty()) continue;
    const auto found = std::ranges::find_if(words, [&](Span word) {
      const std::string_view text = source.of(word);
      const std::string_view name = text.substr(text.rfind('/') + 1);
      return one_of(name.substr(0, name.find('.')), names);
    });
    if (found == words.end()) return std::nullopt;
    words = words.subspan(static_cast<size_t>(found - words.begin()) + 1);
  }
  const bool gated =
      (usage.takes == Takes::last || usage.takes == Takes::input) && !usage.options.empty();
  if (gated && std::ranges::none_of(words, [&](Span word) {
        return value_offset(source.of(word), usage).has_value();
      }))
    return std::nullopt;
  return words;
}

void hide_options(Source& source, std::span<const Span> words, const Usage& usage) {
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = source.of(words[index]);
    if (one_of(word, "ssh scp rsync sftp")) return;  // The options of what sshpass runs.
    const auto offset = value_offset(word, usage);
    const bool separate = offset == word.size();
    if (!offset ||
        (separate && (index + 1 == words.size() || source[words[index + 1].from] == '-')))
      continue;
    const Span value =
        separate ? words[index + 1] : Span{words[index].from + *offset, words[index].to};
    const std::string_view text = source.of(unquoted(source, value));
    if (usage.takes == Takes::pair) {
      // A key with an empty password, as in `-u KEY:`.
      if (text.ends_with(':')) hide_word(source, value);
      hide_after_name(source, value, ":%,=");
    } else if (usage.takes == Takes::cookies
                   ? contains(text, '=')
                   : usage.takes == Takes::value || !separate || looks_made_up(text)) {
      hide_word(source, value);
    }
  }
}

void hide_arguments(Source& source, const Command& command) {
  const std::string_view program = source.of(command.words[0]);
  for (const Usage& usage : kUsages) {
    if (usage.takes == Takes::input || !one_of(program, usage.programs)) continue;
    const auto words = arguments_for(source, command.words, usage);
    if (!words) continue;
    std::vector<Span> operands;
    std::ranges::copy_if(*words, std::back_inserter(operands),
                         [&](Span word) { return source[word.from] != '-'; });
    if (usage.takes == Takes::last || usage.takes == Takes::sole) {
      if (operands.size() >= (usage.takes == Takes::last ? 2U : 1U))
        hide_word(source, operands.back());
    } else if (usage.takes == Takes::pairs) {
      for (const Span operand : operands)
        hide_after_name(source, operand, usage.subcommands.empty() ? "/" : "=");
    } else {
      hide_options(source, *words, usage);
    }
  }
  // `vault login TOKEN`, `ngrok config add-authtoken TOKEN`
  if (one_of(program, "vault cargo ngrok openssl snyk") && command.words.size() >= 3 &&
      one_of(source.of(command.words[1]), "login auth passwd") &&
      looks_made_up(source.of(unquoted(source, command.words.back()))) &&
      !contains(source.of(command.words.back()), '='))
    hide_word(source, command.words.back());
}

bool takes_secret_input(const Source& source, const Command& command) {
  if (command.words.empty() ||
      one_of(source.of(command.words[0]), "grep rg sed awk jq tee cat git python python3 node"))
    return false;
  const auto says_so = [&](Span span) {
    const std::string_view word = source.of(span);
    return one_of(word, "login --with-token") ||
           (word.starts_with('-') && contains_any(word, "pass token secret key") &&
            (contains_any(word, "stdin -fd =-") ||
             one_of(source.value_at(span.to + 1), "- stdin /dev/stdin")));
  };
  return std::ranges::any_of(command.words, says_so) ||
         std::ranges::any_of(kUsages, [&](const Usage& usage) {
           return usage.takes == Takes::input && arguments_for(source, command.words, usage);
         });
}

void hide_printed(Source& source, const Command& command, bool only_made_up) {
  if (command.words.empty() || !one_of(source.of(command.words[0]), kPrinters)) return;
  for (const Span word : std::span(command.words).subspan(1)) {
    const std::string_view text = source.of(unquoted(source, word));
    const bool format = trim(text, "%s\\n:").empty();
    if (!text.starts_with('-') && !format &&
        (!only_made_up || (looks_made_up(text) && !contains(text, '='))))
      hide_word(source, word);
  }
}

// As for a Basic header or a cluster's secret: `echo -n user:password | base64`.
void hide_encoded(Source& source, const std::vector<Command>& stages) {
  if (stages.size() < 2 || stages[1].words.empty() || source.of(stages[1].words[0]) != "base64" ||
      std::ranges::any_of(stages[1].words,
                          [&](Span word) { return one_of(source.of(word), "-d -D --decode"); }))
    return;
  hide_printed(source, stages[0], true);
  const Span last = stages[0].words.back();
  if (one_of(source.of(stages[0].words[0]), kPrinters) && !contains_any(source.of(last), ":// {") &&
      !contains(source.of(last), ' '))
    hide_after_name(source, last, ":");
}

// Only lines of one word: the others may be commands.
void hide_here_document(Source& source, size_t line_end) {
  for (int lines = 0; lines < 4; ++lines) {
    const size_t start = source.skip(kBlanks, line_end);
    line_end = source.find(kBlanks, start);
    const std::string_view line = source.of({start, line_end});
    if (source[line_end] == ' ' || std::ranges::all_of(line, is_upper)) return;
    hide_word(source, {start, line_end});
  }
}

}  // namespace

void CommandReader::read(Span word) {
  if (contains(" \t", source_[word.to]) && starts_reading(source_.of(word)))
    read_pipeline(word.from);
}

void CommandReader::read_pipeline(size_t from) {
  size_t& oldest = *std::ranges::min_element(read_to_);
  if (oldest > from) return;
  std::vector<Command> stages{command_at(source_, from)};
  while (source_[stages.back().end] == '|' && source_[stages.back().end + 1] != '|')
    stages.push_back(command_at(source_, source_.skip(kBlanks, stages.back().end + 1)));
  oldest = stages.back().end;
  if (stages[0].words.empty()) return;
  hide_arguments(source_, stages[0]);

  const std::string_view file = source_.of(unquoted(source_, stages.back().output));
  if (secrecy_of(file.substr(file.rfind('/') + 1)) != Secrecy::none)
    hide_printed(source_, stages[0], true);
  hide_encoded(source_, stages);
  bool feeds_secret = false;
  for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage) {
    if (feeds_secret) hide_printed(source_, *stage, false);
    const bool fed =
        stage->here_document || !stage->here_strings.empty() || stage + 1 != stages.rend();
    feeds_secret = feeds_secret || (fed && takes_secret_input(source_, *stage));
    if (!feeds_secret) continue;
    for (const Span word : stage->here_strings) hide_word(source_, word);
    if (stage->here_document) hide_here_document(source_, source_.find("\n", oldest));
  }
}

}  // namespace text::redaction
