#pragma once

#include "client/ink.h"

#include <QObject>
#include <any>
#include <functional>
#include <vector>

namespace graft {

/// Colours one language, a line at a time. Nothing is loaded until the first use, and a language's rules
/// load on a pool thread. For the GUI thread only.
class Syntax
{
public:
    struct Run
    {
        int start;
        int length;
        Ink ink;
    };
    /// Where a line left off, such as inside a comment. Empty at the start of a file.
    using State = std::any;
    struct Line
    {
        std::vector<Run> runs;
        State state;
    };

    /// By the word after a code fence, such as "python" or "sh". An unknown language stays uncoloured.
    static Syntax forLanguage(const QString &name);
    static Syntax forFile(const QString &fileName);

    /// Whether color() may be called now. If not, `retry` is called when it is worth asking again, unless
    /// `receiver` has gone; a receiver has one retry waiting at most.
    bool prepare(QObject *receiver, std::function<void()> retry) const;
    Line color(const QString &line, const State &previous) const;

private:
    struct Language;
    explicit Syntax(const QString &key);

    Language *m_language;
};

} // namespace graft
