#pragma once

#include <string>
#include <utility>
#include <vector>

// The names of a plain struct's fields and of an enum's values, so that a type is its own declaration.
namespace graft::reflect {
namespace detail {

struct AnyField
{
    template<class T>
    operator T() const;
};

template<class T, class... Fields>
consteval size_t countFields()
{
    if constexpr (requires { T{Fields()..., AnyField()}; })
        return countFields<T, Fields..., AnyField>();
    else
        return sizeof...(Fields);
}

// Gives the fields addresses at compile time without ever constructing a T.
template<class T>
union Specimen {
    constexpr Specimen()
        : nothing()
    {}
    constexpr ~Specimen() {}
    char nothing;
    T value;
};
template<class T>
inline constexpr Specimen<T> specimen;

struct Address
{
    const void *pointer;
};

// The compiler spells the argument in the function's name, which ends with the identifier wanted.
template<auto Value>
consteval const char *spelling()
{
    return __PRETTY_FUNCTION__;
}

// Copies the last identifier of each, with a NUL, unless `to` is null. Returns the size of them all.
consteval size_t copyIdentifiers(const char *const *spellings, char *to)
{
    size_t size = 0;
    for (; *spellings; ++spellings, ++size) {
        const char *end = *spellings + __builtin_strlen(*spellings);
        while (end[-1] == ']' || end[-1] == '}')
            --end;
        const char *start = end;
        while (start[-1] != '.' && start[-1] != ':' && start[-1] != ')')
            --start;
        for (; start != end; ++start, ++size) {
            if (to)
                to[size] = *start;
        }
    }
    return size;
}

template<size_t Size>
struct Names
{
    char text[Size];
};

template<auto... Value>
consteval auto joinIdentifiers()
{
    constexpr const char *spellings[]{spelling<Value>()..., nullptr};
    Names<copyIdentifiers(spellings, nullptr) + 1> names{};
    copyIdentifiers(spellings, names.text);
    return names;
}

/// As kebab-case words, up to the first that is a number.
std::vector<std::string> wordsOf(const char *names);

} // namespace detail

template<class T>
inline constexpr size_t fieldCount = detail::countFields<std::remove_const_t<T>>();

/// Returns `visit(field...)`. A tuple of them would take far longer to compile.
template<class T, class Visitor>
constexpr auto withFields(T &value, const Visitor &visit)
{
#define GRAFT_VISIT(count, ...)               \
    if constexpr (fieldCount<T> == (count)) { \
        auto &[__VA_ARGS__] = value;          \
        return visit(__VA_ARGS__);            \
    }
    static_assert(fieldCount<T> <= 12, "Group the fields of so large a struct");
    GRAFT_VISIT(1, a)
    GRAFT_VISIT(2, a, b)
    GRAFT_VISIT(3, a, b, c)
    GRAFT_VISIT(4, a, b, c, d)
    GRAFT_VISIT(5, a, b, c, d, e)
    GRAFT_VISIT(6, a, b, c, d, e, f)
    GRAFT_VISIT(7, a, b, c, d, e, f, g)
    GRAFT_VISIT(8, a, b, c, d, e, f, g, h)
    GRAFT_VISIT(9, a, b, c, d, e, f, g, h, i)
    GRAFT_VISIT(10, a, b, c, d, e, f, g, h, i, j)
    GRAFT_VISIT(11, a, b, c, d, e, f, g, h, i, j, k)
    GRAFT_VISIT(12, a, b, c, d, e, f, g, h, i, j, k, l)
#undef GRAFT_VISIT
    if constexpr (fieldCount<T> == 0)
        return visit();
}

namespace detail {

struct Addresses
{
    const void *of[12];
};
template<class T>
inline constexpr Addresses addresses =
    withFields(specimen<T>.value, [](const auto &...field) { return Addresses{{&field...}}; });

template<class T, size_t... Index>
consteval auto namesOfFields(std::index_sequence<Index...>)
{
    return joinIdentifiers<Address{addresses<T>.of[Index]}...>();
}

template<class Enum, int... Value>
consteval auto namesOfValues(std::integer_sequence<int, Value...>)
{
    return joinIdentifiers<Enum(Value)...>();
}

} // namespace detail

/// The names in order, each ended by a NUL.
template<class T>
inline constexpr auto fieldNames = detail::namesOfFields<T>(std::make_index_sequence<fieldCount<T>>());

/// The values of a scoped enum that counts from zero, as "kebab-case" words.
template<class Enum>
const std::vector<std::string> &valueNames()
{
    static const auto names =
        detail::wordsOf(detail::namesOfValues<Enum>(std::make_integer_sequence<int, 16>()).text);
    return names;
}

template<class Enum>
const std::string &nameOf(Enum value)
{
    return valueNames<Enum>().at(size_t(value));
}

} // namespace graft::reflect
