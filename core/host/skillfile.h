#pragma once

#include "host/skills.h"

#include <QHash>

// The Markdown files in which people write skills, commands and agents.
namespace graft {

inline constexpr size_t maxSkillBytes = size_t(256) << 10;

struct MarkdownFile
{
    /// Reads the front matter as YAML, and as plain "key: value" lines where it is not that. Throws if that
    /// never ends, or the file is not text. Blocks.
    static MarkdownFile read(const Path &file);
    static MarkdownFile parse(const std::string &text);

    /// By lower-case key, each value on one line.
    QHash<QString, QString> fields;
    /// The fields that are YAML lists of texts, again.
    QHash<QString, QStringList> lists;
    QString body;
};

bool isSkillFile(const Path &file);

/// One word, so that it can be typed as a command.
std::string skillNameFrom(QString written);

/// What the front matter lacks comes from the first line and the file's name. Throws if it is empty. Blocks.
Skill skillFrom(const MarkdownFile &markdown, const Path &file);

} // namespace graft
