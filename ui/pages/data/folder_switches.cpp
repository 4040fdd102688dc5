#include "ui/pages/data/folder_switches.h"

#include "core/dataset/spellings.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>

namespace pupil::ui {

FolderSwitches::FolderSwitches(DataState& state) : m_state(state) {
    setLayout(column());
    m_labelFiles =
        addSwitch("usesLabelFiles", tr("Use the label files in the folder"), &DatasetRules::usesLabelFiles);
    m_masks = addSwitch("setsMasksAside", tr("Set masks and other companions aside"),
                        &DatasetRules::setsMasksAside);
    m_spellings = addSwitch("mergesSpellings", tr("Cat and cat, or 1 and 1.0, are one class"),
                            &DatasetRules::mergesSpellings);
    connect(&state, &DataState::viewChanged, this, &FolderSwitches::refresh);
    refresh();
}

QCheckBox* FolderSwitches::addSwitch(const char* name, const QString& text, bool DatasetRules::* rule) {
    auto* box = named(name, new QCheckBox(text));
    layout()->addWidget(box);
    connect(box, &QCheckBox::clicked, this, [this, rule](bool on) {
        DatasetRules rules = m_state.rules();
        rules.*rule = on;
        m_state.setRules(rules);
    });
    return box;
}

void FolderSwitches::refresh() {
    const ProjectData& project = m_state.view().data;
    const DatasetRules& rules = m_state.rules();
    const Dataset& dataset = m_state.dataset();
    const auto offer = [](QCheckBox* box, bool isOn, bool matters, const QString& help) {
        box->setChecked(isOn);
        box->setVisible(matters);
        explain(box, {}, help);
        return matters;
    };
    const QStringList& files = project.curation.found.files;
    bool isAnyShown = offer(m_labelFiles, rules.usesLabelFiles, !files.isEmpty(),
                            fill(tr("Labels and splits are read from %1 at each scan."), quotedList(files)));
    const auto mask = std::ranges::find_if(project.scan.images, &ScannedImage::isMask);
    const bool hasMasks = mask != project.scan.images.end();
    isAnyShown |= offer(m_masks, rules.setsMasksAside, hasMasks,
                        fill(tr("Files such as \"%1\" describe an image, and are not images to learn from."),
                             hasMasks ? mask->path : QString()));
    QSet<QString> keys;
    for (const ClassInfo& info : rules.mergesSpellings ? QList<ClassInfo>() : dataset.classes) {
        keys << spellingKey(info.name);
    }
    isAnyShown |=
        offer(m_spellings, rules.mergesSpellings,
              rules.mergesSpellings ? !dataset.spellings.isEmpty() : keys.size() < dataset.classes.size(),
              dataset.spellings.isEmpty() ? tr("Some classes differ only in how they are written.")
                                          : spellingsText(dataset.spellings));
    setVisible(isAnyShown);
}

} // namespace pupil::ui
