#include "frames.h"

#include "kernel/json.h"

namespace graft::mcp {
namespace {

/// Follows a text's parsing, beside the value that was made from the same text.
class OrderNoter final : public Json::json_sax_t
{
public:
    explicit OrderNoter(Json &whole)
        : m_whole(whole)
    {}

    bool key(std::string &name) override
    {
        Level &level = m_levels.back();
        level.key = name;
        if (level.part == Part::Properties)
            level.keys.push_back(name);
        return true;
    }

    bool start_object(size_t) override { return enter(); }
    bool start_array(size_t) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }
    bool null() override { return pass(); }
    bool boolean(bool) override { return pass(); }
    bool number_integer(int64_t) override { return pass(); }
    bool number_unsigned(uint64_t) override { return pass(); }
    bool number_float(double, const std::string &) override { return pass(); }
    bool string(std::string &) override { return pass(); }
    bool binary(binary_t &) override { return pass(); }
    bool parse_error(size_t, const std::string &, const Json::exception &) override { return false; }

private:
    enum class Part { Message, Data, Schema, Properties };

    struct Level
    {
        /// Null where a repeated key has replaced it.
        Json *value = nullptr;
        Part part = Part::Message;
        std::string key;
        size_t index = 0;
        std::vector<std::string> keys;
    };

    static Part partWithin(const Level &outer)
    {
        const auto isAny = [&](std::initializer_list<std::string_view> names) {
            return std::ranges::count(names, outer.key) > 0;
        };
        if (outer.part == Part::Properties)
            return Part::Schema;
        if (outer.part == Part::Data || isAny({"structuredContent", "_meta", "default", "const", "enum"}))
            return Part::Data;
        if (outer.part == Part::Schema)
            return outer.key == "properties" ? Part::Properties : Part::Schema;
        return isAny({"inputSchema", "requestedSchema"}) ? Part::Schema : Part::Message;
    }

    static Json *valueWithin(const Level &outer)
    {
        if (outer.value && outer.value->is_array())
            return outer.index < outer.value->size() ? &(*outer.value)[outer.index] : nullptr;
        return outer.value && outer.value->contains(outer.key) ? &(*outer.value)[outer.key] : nullptr;
    }

    bool enter()
    {
        m_levels.push_back(m_levels.empty()
                               ? Level{&m_whole}
                               : Level{valueWithin(m_levels.back()), partWithin(m_levels.back())});
        return true;
    }

    bool leave()
    {
        const std::vector<std::string> keys = std::move(m_levels.back().keys);
        m_levels.pop_back();
        if (m_levels.empty())
            return true;
        if (Json *schema = m_levels.back().value; schema && schema->is_object() && !keys.empty())
            schema->emplace("propertyOrder", keys);
        return pass();
    }

    bool pass()
    {
        if (!m_levels.empty())
            ++m_levels.back().index;
        return true;
    }

    Json &m_whole;
    std::vector<Level> m_levels;
};

} // namespace

void unpack(std::string_view frame, const std::function<void(std::string_view)> &take)
{
    const bool hasSchema = frame.contains(R"("inputSchema")") || frame.contains(R"("requestedSchema")");
    if (!hasSchema && !trimmed(frame).starts_with('['))
        return take(frame);
    Json whole;
    try {
        whole = parseJson(frame);
    } catch (const Error &) {
        return take(frame);
    }
    OrderNoter noter(whole);
    Json::sax_parse(frame, &noter);
    if (!whole.is_array() || !std::ranges::all_of(whole, &Json::is_object))
        return take(dumpJson(whole));
    for (const Json &message : whole)
        take(dumpJson(message));
}

} // namespace graft::mcp
