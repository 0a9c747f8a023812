#pragma once

#include <QString>
#include <functional>
#include <string>
#include <vector>

class QWidget;

namespace graft {

/// What a TranscriptView shows under one id.
struct TranscriptItem
{
    enum Kind { Markdown, Reasoning, Bubble, Widget };
    /// Called whenever the card comes near the viewport; the view owns the widget and destroys it when it is
    /// far away, so state belongs elsewhere. It must not change the view. If it throws, the error is shown.
    using Factory = std::function<QWidget *()>;
    /// A card as plain text, for copying, finding and screen readers. It is asked afresh each time, whether
    /// or not the card's widget exists, and must neither throw nor change the view.
    using Describe = std::function<QString()>;

    /// A button under a message, and an entry of its context menu. Without `run` it is only a muted note.
    struct Action
    {
        QString text;
        QString icon; ///< If there is one, the text becomes the tooltip.
        std::function<void()> run;
    };
    /// Asked whenever they are about to show.
    using Actions = std::function<std::vector<Action>()>;

    /// A thumbnail if it has an image, and otherwise a chip with the name.
    struct Attachment
    {
        QString name;
        QByteArray image;
        std::function<void()> open; ///< What a click on a chip does, if anything.
    };

    static TranscriptItem markdown(std::string text = {}) { return {Markdown, std::move(text)}; }
    /// Markdown, muted.
    static TranscriptItem reasoning(std::string text = {}) { return {Reasoning, std::move(text)}; }
    /// The user's words, as plain text.
    static TranscriptItem bubble(std::string text) { return {Bubble, std::move(text)}; }
    /// The card is as wide as the column and as tall as its size hint, which it may change at any time.
    static TranscriptItem card(Factory factory, Describe describe = {})
    {
        return {Widget, {}, std::move(factory), std::move(describe)};
    }
    /// What the user sent with a message, on the bubbles' side. It goes just before the bubble.
    static TranscriptItem attachments(std::vector<Attachment> attachments);
    /// A picture on the model's side, from the bytes of its file.
    static TranscriptItem image(const QByteArray &bytes, const QString &name = {});

    Kind kind = Markdown;
    std::string text;
    Factory factory;
    Describe describe;
};

} // namespace graft
