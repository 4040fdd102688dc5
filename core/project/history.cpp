#include "core/project/history.h"

namespace pupil {
namespace {

template <class Value>
std::optional<Value> ifChanged(const Value& before, const Value& after) {
    return before == after ? std::nullopt : std::optional(before);
}

template <class Value>
void swapIfHeld(std::optional<Value>& held, Value& current) {
    if (held) {
        std::swap(*held, current);
    }
}

} // namespace

void History::record(const QString& title, const ProjectData& before, const ProjectData& after,
                     bool continues) {
    Step step{.title = title,
              .classes = ifChanged(before.curation.classes, after.curation.classes),
              .rules = ifChanged(before.rules, after.rules),
              .randomSplit = ifChanged(before.curation.randomSplit, after.curation.randomSplit)};
    if (before.curation.decisions != after.curation.decisions) {
        for (const auto& [id, decision] : after.curation.decisions.asKeyValueRange()) {
            if (const Decision old = before.curation.decisions.value(id); old != decision) {
                step.decisions[id] = old;
            }
        }
    }
    if (step.decisions.isEmpty() && !step.classes && !step.rules) {
        return;
    }
    if (continues && m_done == m_steps.size() && this->title(Way::Undo) == title) {
        m_steps.last().randomSplit =
            m_steps.last().randomSplit ? m_steps.last().randomSplit : step.randomSplit;
        return;
    }
    m_steps.resize(m_done++);
    m_steps << step;
}

QString History::title(Way way) const {
    return m_steps.value(position(way)).title;
}

bool History::changesRules(Way way) const {
    return m_steps.value(position(way)).rules.has_value();
}

void History::take(Way way, ProjectData& data) {
    Step& step = m_steps[position(way)];
    m_done += way == Way::Undo ? -1 : 1;
    for (auto&& [id, decision] : step.decisions.asKeyValueRange()) {
        std::swap(decision, data.curation.decisions[id]);
    }
    swapIfHeld(step.classes, data.curation.classes);
    swapIfHeld(step.rules, data.rules);
    swapIfHeld(step.randomSplit, data.curation.randomSplit);
}

} // namespace pupil
