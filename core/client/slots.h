#pragma once

#include "kernel/registry.h"

#include <QObjectCleanupHandler>
#include <any>

// A slot is a place in the interface. One plugin draws it and others fill it, in any order of loading.
namespace graft {

enum class SlotKind {
    Single, ///< One contribution; a second is refused.
    List,   ///< All of them, in order.
    Keyed,  ///< The one whose key the drawer asks for.
    Chain,  ///< The first, in order, whose `claims()` is true.
};

template<Name SlotName, SlotKind Kind, class ValueType>
struct Slot
{
    static constexpr std::string_view name = SlotName;
    static constexpr SlotKind kind = Kind;
    using Value = ValueType;
};

/// A Slot, for code that has only its name.
struct SlotType
{
    SlotKind kind;
    std::type_index value;
};
/// Every slot that some code in this process draws, whether or not it is on show.
std::map<std::string, SlotType, std::less<>> &slotCatalog();

template<class S>
inline const bool isInSlotCatalog =
    slotCatalog().emplace(S::name, SlotType{S::kind, typeid(typename S::Value)}).second;

struct Filling
{
    int order = 0;
    std::any value;
    /// Add whatever the value makes. It is deleted when the contribution goes, before its plugin's state.
    std::shared_ptr<QObjectCleanupHandler> made;
};
using Contribution = Registry<Filling>::EntryPtr;

template<class S>
const typename S::Value &valueOf(const Contribution &contribution)
{
    return std::any_cast<const typename S::Value &>(contribution->value.value);
}

/// Runs code of a contribution. What it throws is logged and returned; success is an empty string.
std::string attempt(const Contribution &contribution, const std::function<void()> &code);

/// What plugins have contributed to the places of the interface.
class Slots : public QObject
{
    Q_OBJECT

public:
    static constexpr std::string_view serviceName = "slots";

    /// The contribution belongs to `ctx`. Throws if the key is taken. Lower orders come first.
    template<class S>
        requires(S::kind != SlotKind::Single)
    Effect fill(const Context &ctx, std::string key, typename S::Value value, int order = 0)
    {
        return add(ctx, S::name, std::move(key), {order, std::move(value)});
    }
    template<class S>
        requires(S::kind == SlotKind::Single)
    Effect fill(const Context &ctx, typename S::Value value)
    {
        return add(ctx, S::name, std::string(S::name), {0, std::move(value)});
    }

    /// Says that `drawer` draws the slot: `draw` runs now and after each change, while `drawer` lives.
    template<class S>
    void declare(QObject *drawer, const std::function<void()> &draw)
    {
        (void)isInSlotCatalog<S>;
        connect(this, &Slots::changed, drawer, [draw](const std::string &name) {
            if (name == S::name)
                draw();
        });
        draw();
    }
    /// Has the slot drawn again, as when a claim on a chain has changed.
    template<class S>
    void refresh()
    {
        Q_EMIT changed(std::string(S::name));
    }

    /// Has a slot that shows one entry at a time bring this one into view.
    template<class S>
    void choose(const std::string &key)
    {
        Q_EMIT chosen(std::string(S::name), key);
    }

    template<class S>
    std::vector<Contribution> list() const
    {
        (void)isInSlotCatalog<S>;
        return inOrder(S::name);
    }
    /// Null if there is none.
    template<class S>
        requires(S::kind == SlotKind::Keyed)
    Contribution find(std::string_view key) const
    {
        (void)isInSlotCatalog<S>;
        const auto slot = m_slots.find(S::name);
        return slot == m_slots.end() ? nullptr : slot->second.find(key);
    }
    /// Null if none claims it. One that throws does not.
    template<class S>
        requires(S::kind == SlotKind::Chain)
    Contribution claimant() const
    {
        for (const Contribution &contribution : list<S>()) {
            bool claims = false;
            attempt(contribution, [&] { claims = valueOf<S>(contribution).claims(); });
            if (claims)
                return contribution;
        }
        return nullptr;
    }

    /// `fill` and `list` by name. The value must be of the slot's type.
    Effect add(const Context &ctx, std::string_view slot, std::string key, Filling filling);
    std::vector<Contribution> inOrder(std::string_view slot) const;

Q_SIGNALS:
    void changed(const std::string &slot);
    void chosen(const std::string &slot, const std::string &key);

private:
    std::map<std::string, Registry<Filling>, std::less<>> m_slots;
};

} // namespace graft
