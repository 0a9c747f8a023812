#pragma once

#include "api/questions.h"
#include "kernel/jsonfile.h"

namespace graft::api {

/// A question as the form of an elicitation, which MCP and ACP write alike.
struct QuestionForm
{
    std::string message() const
    {
        return std::string(trimmed(fill("%1\n\n%2", question.detail, question.question)));
    }

    Json properties() const
    {
        Json fields{{"words", {{"type", "string"}, {"title", fill(Tr::tr("Your own answer"))}}}};
        if (question.options.empty())
            return fields;
        Json labels = Json::array();
        std::vector<std::string> notes;
        for (const auto &[label, description] : question.options) {
            labels.push_back(label);
            if (!description.empty())
                notes.push_back(fill("%1: %2", label, description));
        }
        Json &choice = fields["choice"];
        choice = {{"type", "array"}, {"title", question.question}, {"description", join(notes, "\n")}};
        (question.multiSelect ? choice["items"] : choice).update({{"type", "string"}, {"enum", labels}});
        return fields;
    }

    /// Takes whatever was entered; what does not fit counts as left out.
    QuestionAnswer answerIn(const Json &entered) const
    {
        QuestionAnswer answer{question.id};
        const Json &words = valueAt(entered, {"words"});
        if (words.is_string() && !trimmed(words.get_ref<const std::string &>()).empty())
            answer.custom = words.get<std::string>();
        const Json &choice = valueAt(entered, {"choice"});
        for (const QuestionOption &option : question.options) {
            if (question.multiSelect ? std::count(choice.begin(), choice.end(), option.label) > 0
                                     : choice == option.label && !answer.custom)
                answer.selected.push_back(option.label);
        }
        return answer;
    }

    Question question;
};

} // namespace graft::api
