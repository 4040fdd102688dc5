#include "ui/pages/data/image_list_model.h"

#include "ui/widgets/parts.h"

namespace pupil::ui {

void ImageListModel::show(const Content& content, bool isUpdate) {
    m_isUpdate = isUpdate;
    m_hasSeveralSplits = std::ranges::adjacent_find(content.rows, std::not_equal_to(), [&](int row) {
                             return content.dataset.items[row].split;
                         }) != content.rows.end();
    const int before = rowCount();
    bool onlyGrows = isUpdate && content.rows.size() >= before;
    for (int row = 0; onlyGrows && row < before; ++row) {
        onlyGrows = content.dataset.items[content.rows[row]].id == item(row).id;
    }
    if (!onlyGrows) {
        beginResetModel();
        m_content = content;
        endResetModel();
        return;
    }
    m_content = content;
    if (content.rows.size() > before) {
        m_content.rows.resize(before);
        beginInsertRows({}, before, static_cast<int>(content.rows.size()) - 1);
        m_content.rows = content.rows;
        endInsertRows();
    }
    announceChange();
}

void ImageListModel::setSuggestions(const Suggestions& suggestions) {
    m_suggestions = suggestions;
    announceChange();
}

void ImageListModel::setLearning(const Learning& learning) {
    m_learning = learning;
    announceChange();
}

QString ImageListModel::note(int row) const {
    return (dataset().isNumeric && !m_content.answers.isEmpty() ? m_content.answers : m_content.notes)
        .value(item(row).id);
}

std::optional<ImageListModel::Opinion> ImageListModel::opinion(int row) const {
    const int id = item(row).id;
    if (dataset().isNumeric || !item(row).isUsed()) {
        return {};
    }
    if (m_content.answers.contains(id)) {
        return Opinion{.agrees = !m_content.mistakes.contains(id), .answer = m_content.answers[id]};
    }
    if (const auto own = m_learning.disputed.find(id); own != m_learning.disputed.end()) {
        // The label may have been corrected since.
        return Opinion{.agrees = *own == dataset().namesOf(item(row).labels),
                       .answer = own->isEmpty() ? tr("none of the classes") : own->join(", ")};
    }
    return m_learning.agreed.contains(id) ? std::optional(Opinion{.agrees = true}) : std::nullopt;
}

void ImageListModel::announceChange() {
    if (rowCount() > 0) {
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    }
}

QString ImageListModel::label(int row) const {
    if (const Suggestion guess = suggestion(row); !guess.labels.isEmpty()) {
        return fill("%1? %2%", guess.labels.join(", "), static_cast<int>(guess.confidence * 100));
    }
    if (dataset().hasPlaces() && (dataset().annotated != AnnotationKind::Masks || !item(row).isLabelled())) {
        const qsizetype count = std::ranges::count(item(row).boxes, false, &Box::isCrowd);
        return item(row).isLabelled() ? fill(count == 1 ? tr("%1 object") : tr("%1 objects"), count)
                                      : tr("not annotated");
    }
    if (item(row).labels.isEmpty()) {
        return item(row).noneOfThem ? tr("none of the classes") : tr("no label");
    }
    return dataset().namesOf(item(row).labels).join(", ");
}

Suggestion ImageListModel::suggestion(int row) const {
    return item(row).needsLabel() ? m_suggestions.value(item(row).id) : Suggestion();
}

int ImageListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_content.rows.size());
}

int ImageListModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ImageListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() ||
        (role != Qt::DisplayRole && role != Qt::ToolTipRole && role != Qt::AccessibleDescriptionRole)) {
        return {};
    }
    const Item& shown = item(index.row());
    const QString origin = shown.isLabelled() ? titleOf(originChoices, shown.origin) : QString();
    QString use = shown.isUsed() ? titleOf(splitChoices, shown.split) : tr("left out");
    if (!shown.isAtHand()) {
        use = shown.excluded ? tr("excluded") : tr("missing");
    }
    if (role != Qt::DisplayRole) {
        QStringList lines{shown.name(),
                          label(index.row()),
                          origin,
                          use,
                          fill("%1 x %2", shown.size.width(), shown.size.height()),
                          note(index.row())};
        if (const auto own = opinion(index.row())) {
            lines << (own->agrees ? tr("The model agrees.")
                                  : fill(tr("The model takes it for %1."), own->answer));
        }
        lines.removeAll(QString());
        return role == Qt::ToolTipRole ? plainToolTip(lines.join(u'\n')) : lines.join(u'\n');
    }
    return QStringList{shown.name(), label(index.row()), origin, use}.value(index.column());
}

QVariant ImageListModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Path"), tr("Label"), tr("Labelled"), tr("Used for")}.value(section);
}

Qt::ItemFlags ImageListModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index) | (index.isValid() ? Qt::ItemIsDragEnabled : Qt::NoItemFlags);
}

} // namespace pupil::ui
