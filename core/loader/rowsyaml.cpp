#include "loader/patch.h"

// Writes rows back as YAML, for --dump-config.
namespace graft {
namespace {

std::string yamlWord(const std::string &word)
{
    const bool isPlain = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string::npos;
    return isPlain && word != "-" && !Json::accept(word) ? word : dumpJson(word);
}

} // namespace

std::string describeRows(const std::vector<Row> &rows, int indent)
{
    const std::string margin(size_t(indent), ' ');
    std::string text;
    for (const Row &row : rows) {
        text += fill("%1- id: %2  # %3\n", margin, yamlWord(row.id), join(row.origins, ", "));
        const auto field = [&](bool isSet, std::string_view key, const std::string &value) {
            if (isSet)
                text += fill("%1  %2: %3\n", margin, key, value);
        };
        Json isolate;
        for (const auto &[service, label] : row.isolate)
            isolate[service] = label.empty() ? Json(true) : Json(label);
        field(!row.name.empty(), "name", yamlWord(row.name));
        field(row.disabled, "disabled", "true");
        field(!row.disabledIf.empty(), "disabled", "!!js " + dumpJson(row.disabledIf));
        field(row.essential, "essential", "true");
        field(!row.inject.empty(), "inject", dumpJson(toJson(row.inject)));
        field(!isolate.is_null(), "isolate", dumpJson(isolate));
        field(!row.group && !row.config.is_null(), "config", dumpJson(row.config));
        field(row.group, "group", "true");
        if (row.group)
            text += fill("%1  config:\n%2", margin, describeRows(row.children, indent + 4));
    }
    return text;
}

} // namespace graft
