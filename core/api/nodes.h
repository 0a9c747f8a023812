#pragma once

#include "kernel/json.h"

// Semantic nodes: an interface as data, for any surface to paint. A node is a JSON object with a `type`,
// perhaps a `key` and a `label`, and the fields of its struct here. A handler is a token that goes back in
// a ViewEvent; it is empty if there is none.
namespace graft::api::node {

enum class Tone { Plain, Muted, Success, Warning, Error };

struct Text
{
    static constexpr std::string_view type = "text";
    enum class Style { Body, Title, Strong, Small, Mono };

    std::string text;
    Style style = Style::Body;
    Tone tone = Tone::Plain;
};

struct Markdown
{
    static constexpr std::string_view type = "markdown";
    std::string text;
};

struct Code
{
    static constexpr std::string_view type = "code";
    std::string text;
    std::string language;
};

struct Diff
{
    static constexpr std::string_view type = "diff";
    /// Unified, of one file.
    std::string text;
    std::string path;
};

struct Item
{
    std::string key;
    std::string text;
    std::string detail;
    std::string hint;
    Tone tone = Tone::Plain;
    /// Until the user folds or unfolds it.
    bool open = false;
    std::vector<Item> children;
};

/// Also the type "tree". The value of onSelect is the item's index, after those of the items around it.
struct List
{
    static constexpr std::string_view type = "list";
    std::vector<Item> items;
    std::string empty;
    std::string onSelect;
};

struct Table
{
    static constexpr std::string_view type = "table";
    struct Column
    {
        enum class Align { Left, Right };

        std::string text;
        Align align = Align::Left;
    };

    std::vector<Column> columns;
    std::vector<std::vector<std::string>> rows;
    std::string empty;
    /// Its value is a list of the row's index.
    std::string onSelect;
};

struct Form
{
    static constexpr std::string_view type = "form";
    Json schema;
    Json values;
    std::string submit;
    std::string onSubmit;
    std::string onChange;
};

struct Button
{
    static constexpr std::string_view type = "button";
    enum class Style { Normal, Primary, Flat, Danger };

    std::string text;
    Style style = Style::Normal;
    bool disabled = false;
    std::string onClick;
};

struct Progress
{
    static constexpr std::string_view type = "progress";
    double value = 0;
    std::string text;
    Tone tone = Tone::Plain;
};

struct Chart
{
    static constexpr std::string_view type = "chart";
    enum class Kind { Line, Bar };
    struct Series
    {
        std::string name;
        /// Null is a gap.
        std::vector<std::optional<double>> values;
        Tone tone = Tone::Plain;
    };

    Kind kind = Kind::Line;
    std::vector<Series> series;
    std::vector<std::string> labels;
};

struct Image
{
    static constexpr std::string_view type = "image";
    /// Base64.
    std::string data;
};

/// This, "column" and "row" have `children`.
struct Card
{
    static constexpr std::string_view type = "card";
    std::string title;
};

struct Slot
{
    static constexpr std::string_view type = "slot";
    std::string name;
};

} // namespace graft::api::node
