#include "ui/pages/label/assistant_panel.h"

#include "ui/pages/data/browser.h"
#include "ui/pages/data/image_grid.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QSlider>

namespace pupil::ui {

AssistantPanel::AssistantPanel(Messenger& messenger, DataState& state, AssistantState& assistant,
                               Browser& browser)
    : m_messenger(messenger), m_data(state), m_assistant(assistant), m_browser(browser),
      m_status(named("assistantStatus", hintLabel())),
      m_problem(named("assistantProblem", new Notice(Notice::Tone::Problem))),
      m_start(named("startAssistant", new QPushButton(tr("Compute embeddings")))),
      m_outlook(named("outlook", plainLabel())),
      m_threshold(named("acceptThreshold", new QSlider(Qt::Horizontal))),
      m_acceptAll(named("acceptAll", new QPushButton)),
      m_review(named("review", new QPushButton(tr("Review suggestions")))),
      m_next(named("labelNext", new QPushButton(tr("Label these next")))),
      m_similar(named("findSimilar", new QPushButton(tr("Find similar")))),
      m_regroup(named("regroup", new QPushButton(tr("Cluster again")))),
      m_groups(named("groups", new TextTableModel({tr("Images that look alike"), tr("To label")}, this))),
      m_groupTable(named("groupTable", new Table(m_groups, tr("Clusters of images that look alike")))) {
    m_groupTable->setSelectionMode(Table::NoSelection);
    explain(m_threshold, tr("Confidence"),
            tr("Suggestions that are at least this confident can be accepted together."));
    m_threshold->setRange(50, 99);
    m_threshold->setValue(90);
    m_review->setToolTip(
        tr("Shows the unlabelled images, the most confident first. Space accepts the selected ones."));
    m_next->setToolTip(tr("Active learning: shows the images whose labels would teach the assistant most."));
    m_similar->setToolTip(tr("Sorts the images by their similarity to the selected ones (Ctrl+L)."));
    m_regroup->setToolTip(tr("Sorts what is still unlabelled into new clusters."));
    auto* automatic = new QCheckBox(tr("Start when a project opens"));
    explain(automatic, {},
            tr("Computes the images' embeddings in the background, so that suggestions are ready when you "
               "want them."));
    automatic->setChecked(AssistantState::isAutomatic());
    connect(automatic, &QCheckBox::toggled, &AssistantState::setAutomatic);
    browser.grid().addAction(tr("Find similar"), Qt::CTRL | Qt::Key_L, this, &AssistantPanel::findSimilar);

    QVBoxLayout* layout = column({m_problem, m_start, m_outlook, m_threshold, m_acceptAll,
                                  holder(row({m_review, m_next})), holder(row({m_similar, m_regroup}))});
    layout->addWidget(m_groupTable, 1);
    auto* model = named("assistantModel", new QComboBox);
    for (const Backbone& backbone : backbones()) {
        model->addItem(backbone.title, backbone.key);
    }
    model->setCurrentIndex(model->findData(m_assistant.config.model));
    connect(model, &QComboBox::activated, this,
            [this, model] { m_assistant.setModel(model->currentData().toString()); });
    auto* form = new QFormLayout;
    addField(form, tr("Backbone"), model,
             tr("The pretrained network that makes the embeddings. A larger one, such as DINOv2, is slower "
                "and suggests better."));
    layout->addLayout(column({m_status, holder(form), automatic}));
    layout->setContentsMargins(0, 8, 0, 0);
    setLayout(layout);

    connect(&m_assistant, &AssistantState::statusChanged, this, &AssistantPanel::showStatus);
    connect(&m_assistant, &AssistantState::suggestionsChanged, this, &AssistantPanel::showSuggestions);
    connect(m_threshold, &QSlider::valueChanged, this, &AssistantPanel::showSuggestions);

    connect(&m_assistant, &AssistantState::groupsChanged, this, &AssistantPanel::showGroups);
    connect(&m_data, &DataState::datasetChanged, this, &AssistantPanel::showGroups);
    connect(&m_data, &DataState::opened, &m_finder, &JobRunner::cancel);
    connect(&m_finder, &JobRunner::failed, &messenger, &Messenger::refuse);
    connectButtons();
}

void AssistantPanel::connectButtons() {
    connect(m_start, &QPushButton::clicked, &m_assistant, &AssistantState::start);
    connect(m_regroup, &QPushButton::clicked, &m_assistant, &AssistantState::regroup);
    connect(m_similar, &QPushButton::clicked, this, &AssistantPanel::findSimilar);
    connect(m_acceptAll, &QPushButton::clicked, this,
            [this] { m_data.apply(edits::acceptSuggestions(confidentSuggestions())); });
    connect(m_review, &QPushButton::clicked, &m_browser, &Browser::showSuggestions);
    connect(m_next, &QPushButton::clicked, this, [this] {
        m_finder.start([dataset = m_data.dataset(), features = m_assistant.features(),
                        suggestions = m_assistant.suggestions()](
                           Job& job) { return mostInformative(dataset, features, suggestions, job); },
                       [this](const Ids& ids) {
                           m_browser.showOnly(ids,
                                              tr("The images whose labels would teach the assistant most"),
                                              Query::Scope::Unlabelled);
                       });
    });
    const auto showGroup = [this](const QModelIndex& index) {
        if (index.isValid()) {
            const int group = m_listedGroups.value(index.row());
            m_browser.showOnly(m_assistant.groups().value(group),
                               fill(tr("Cluster %1, the most typical first"), group + 1),
                               Query::Scope::Unlabelled);
        }
    };
    connect(m_groupTable, &Table::clicked, this, showGroup);
    connect(m_groupTable, &Table::activated, this, showGroup);
}

void AssistantPanel::showStatus() {
    const qsizetype left = m_assistant.unembedded();
    const bool hasFeatures = !m_assistant.features().rows.isEmpty();
    m_status->setText(left > 0 ? fill(tr("Images with no embedding yet: %1."), left)
                               : tr("Every image has an embedding."));
    m_problem->say(m_assistant.problem());
    m_start->setVisible(m_assistant.isStopped() && left > 0);
    for (QPushButton* button : {m_next, m_similar, m_regroup}) {
        button->setEnabled(hasFeatures);
    }
}

QHash<int, QStringList> AssistantPanel::confidentSuggestions() const {
    QHash<int, QStringList> labels;
    const float least = static_cast<float>(m_threshold->value()) / 100;
    for (const Item& item : m_data.dataset().items) {
        const auto suggestion =
            item.needsLabel() ? m_assistant.suggestions().find(item.id) : m_assistant.suggestions().end();
        if (suggestion != m_assistant.suggestions().end() && suggestion->confidence >= least) {
            labels[item.id] = suggestion->labels;
        }
    }
    return labels;
}

void AssistantPanel::showSuggestions() {
    const qsizetype all = m_assistant.suggestions().size();
    const qsizetype confident = confidentSuggestions().size();
    if (all > 0) {
        m_outlook->setText(fill(tr("Images with a suggestion: %1."), all));
    } else if (m_data.dataset().isNumeric) {
        m_outlook->setText(tr("The assistant suggests classes, and not numbers. It can still find and "
                              "cluster images that look alike."));
    } else if (std::ranges::any_of(m_data.dataset().items, &Item::needsLabel)) {
        m_outlook->setText(
            tr("Label an image or two of each class, and the assistant suggests labels for the rest."));
    } else {
        m_outlook->setText(tr("No image needs a label. The Health page looks for label errors."));
    }
    m_acceptAll->setText(fill(tr("Accept the %1 with confidence from %2%"), confident, m_threshold->value()));
    m_acceptAll->setEnabled(confident > 0);
    m_threshold->setEnabled(all > 0);
    m_review->setEnabled(all > 0);
}

void AssistantPanel::showGroups() {
    QSet<int> waiting;
    for (const Item& item : m_assistant.groups().isEmpty() ? QList<Item>() : m_data.dataset().items) {
        if (item.needsLabel()) {
            waiting << item.id;
        }
    }
    QList<QStringList> rows;
    m_listedGroups.clear();
    for (int group = 0; group < m_assistant.groups().size(); ++group) {
        if (const auto left = std::ranges::count_if(m_assistant.groups()[group],
                                                    [&](int id) { return waiting.contains(id); });
            left > 0) {
            m_listedGroups << group;
            rows << QStringList{fill(tr("Cluster %1"), group + 1), toText(left)};
        }
    }
    m_groups->setRows(rows.size(), [rows](int i) { return rows[i]; });
}

void AssistantPanel::findSimilar() {
    const Ids ids = m_browser.grid().selectedIds();
    if (ids.isEmpty()) {
        m_messenger.refuse(tr("No image is selected. Select one or a few, then press Find similar."));
        return;
    }
    m_finder.start([dataset = m_data.dataset(), features = m_assistant.features(),
                    ids](Job& /*job*/) { return byLikeness(dataset, features, ids); },
                   [this](const Ids& order) {
                       m_browser.showOnly(order, tr("Sorted by similarity to what you selected"),
                                          Query::Scope::All);
                   });
}

} // namespace pupil::ui
