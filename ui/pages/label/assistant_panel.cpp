#include "ui/pages/label/assistant_panel.h"

#include "ui/pages/data/browser.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/data/thumbnails.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QSlider>
#include <QStyledItemDelegate>

namespace pupil::ui {

namespace {

constexpr int imagesOfAGroup = 5;

/// Draws a group's most typical images.
class GroupDelegate : public QStyledItemDelegate {
public:
    GroupDelegate(const QList<QStringList>& files, const DataState& state, Table& table)
        : QStyledItemDelegate(&table), m_files(files), m_state(state) {
        connect(&m_thumbnails, &Thumbnails::arrived, table.viewport(), qOverload<>(&QWidget::update));
        connect(&state, &DataState::opened, &m_thumbnails, &Thumbnails::clear);
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const int side = std::min(option.rect.height() - 6, (option.rect.width() - 4) / imagesOfAGroup - 2);
        QRect square(option.rect.left() + 4, option.rect.center().y() - side / 2, side, side);
        painter->fillRect(option.rect, faded(option.palette.color(QPalette::Highlight),
                                             option.state.testFlag(QStyle::State_HasFocus) ? 0.25 : 0));
        for (const QString& file : m_files.value(index.row())) {
            drawFitted(*painter, square, m_thumbnails.get(file, 2 * side, m_state.dataset().exposure));
            square.translate(side + 2, 0);
        }
    }

private:
    const QList<QStringList>& m_files;
    const DataState& m_state;
    mutable Thumbnails m_thumbnails;
};

} // namespace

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
    m_groupTable->verticalHeader()->setDefaultSectionSize(56);
    m_groupTable->setItemDelegateForColumn(0, new GroupDelegate(m_groupFiles, state, *m_groupTable));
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
    layout->addWidget(folded(tr("Embeddings"), holder(column({m_status, holder(form), automatic}))));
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
        m_outlook->setText(tr("Name your classes on the left, and label an image or two of each. The "
                              "assistant then suggests labels for the rest."));
    } else {
        m_outlook->setText(tr("No image needs a label. The Health page looks for label errors."));
    }
    m_acceptAll->setText(fill(tr("Accept the %1 with confidence from %2%"), confident, m_threshold->value()));
    m_acceptAll->setEnabled(confident > 0);
    m_acceptAll->setVisible(all > 0);
    m_threshold->setVisible(all > 0);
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
    m_groupFiles.clear();
    for (int group = 0; group < m_assistant.groups().size(); ++group) {
        Ids left = m_assistant.groups()[group];
        left.removeIf([&](int id) { return !waiting.contains(id); });
        if (!left.isEmpty()) {
            m_listedGroups << group;
            std::ranges::transform(
                left.mid(0, imagesOfAGroup), std::back_inserter(m_groupFiles.emplace_back()),
                [this](int id) { return m_data.dataset().fileOf(*m_data.dataset().find(id)); });
            rows << QStringList{fill(tr("Cluster %1"), group + 1), toText(left.size())};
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
