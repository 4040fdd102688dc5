#include "core/labels/label_sheet.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace pupil {
namespace {

using Match = PathIndex::Match;

qsizetype countOf(const QList<Match>& matches, int id) {
    return std::ranges::count(matches, id, &Match::id);
}

/// A row may say in another cell which of several images of one name it means.
Match matchByFolderCell(const LabelSheet& sheet, const CsvRow& row, const PathIndex& images) {
    static const QRegularExpression folders("(folder|dir|directory|path|split|set)$");
    for (int column = 0; column < std::min(sheet.header.size(), row.cells.size()); ++column) {
        const QString& cell = row.cells[column];
        if (column != sheet.fileColumn &&
            (splitIn(cell) || plainName(sheet.header[column]).contains(folders))) {
            if (const Match match = images.find(cell + u'/' + sheet.fileIn(row));
                match.id >= 0 && match.agreesInFolder()) {
                return match;
            }
        }
    }
    return {.id = Match::several};
}

std::optional<Split> splitOfFolders(const QString& folders) {
    for (const QString& name : folders.split(u'/')) {
        if (const auto named = splitAmongWords(name)) {
            return named->split;
        }
    }
    return {};
}

/// The sets of images that a file may be meant for, the likeliest first.
QList<QList<Item>> homesOf(const LabelSheet& sheet, const QString& folder, const Dataset& dataset) {
    const QString stem = sheet.sheet.isEmpty() ? sheet.stem() : sheet.sheet;
    QHash<QString, std::array<bool, 5>> known;
    QList<QList<Item>> homes(5);
    for (const Item& item : dataset.items) {
        const QString folders = item.path.left(item.path.lastIndexOf(u'/') + 1);
        if (!known.contains(folders)) {
            const std::optional<Split> split = splitOfFolders(folders);
            const bool isBelow = folders.startsWith(folder);
            const bool isNamed = (sheet.split && sheet.split->split == split) ||
                                 folders.split(u'/').contains(stem, Qt::CaseInsensitive);
            // Test images seldom come with labels, unless the file's name says so.
            known[folders] = {isBelow && isNamed, isBelow && !folder.isEmpty(), isNamed,
                              !sheet.isFor(Split::Test) && split != Split::Test,
                              !sheet.split && split == Split::Test};
        }
        for (int i = 0; const bool isHome : known[folders]) {
            if (isHome) {
                homes[i] << item;
            }
            ++i;
        }
    }
    return homes;
}

/// Where names fit several images, the whole file is read for the one folder that settles most of them.
void narrowToHome(LabelSheet& sheet, const QString& folder, const Dataset& dataset, Job& job) {
    const QList<Match> anywhere = sheet.matches;
    qsizetype most = 0;
    for (const QList<Item>& home : homesOf(sheet, folder, dataset)) {
        const PathIndex index(home);
        QList<Match> matches = anywhere;
        for (qsizetype i = 0; i < matches.size(); ++i) {
            job.yield();
            if (matches[i].id < 0 || !matches[i].agreesInFolder()) {
                matches[i] =
                    matches[i].id == Match::none ? Match() : index.find(sheet.fileIn(sheet.rows.at(i)));
            }
        }
        const qsizetype found = matches.size() - countOf(matches, Match::none);
        if (found > most && countOf(matches, Match::several) < countOf(anywhere, Match::several)) {
            most = found;
            sheet.matches = matches;
        }
        if (2 * most > anywhere.size() - countOf(anywhere, Match::none) &&
            (sheet.split || !folder.isEmpty())) {
            return;
        }
    }
}

/// In CVAT's and Caffe's ImageNet form, a label is a line of synsets.txt, counted from 0.
void nameSynsets(LabelSheet& sheet) {
    const QString path = QFileInfo(sheet.path).dir().filePath("synsets.txt");
    if (sheet.hasHeader || sheet.header.size() != 2 || sheet.fileColumn != 0 || !QFileInfo(path).isFile()) {
        return;
    }
    const QStringList synsets = readTableText(path).trimmed().split(u'\n');
    QList<CsvRow> rows = sheet.rows;
    for (CsvRow& row : rows) {
        QJsonArray names;
        for (const QString& code : row.cells.value(1).split(u' ', Qt::SkipEmptyParts)) {
            bool isCode = false;
            const QString name = synsets.value(code.toInt(&isCode)).trimmed();
            if (!isCode || name.isEmpty()) {
                return;
            }
            names << name;
        }
        row.cells = {row.cells.first(),
                     QString::fromUtf8(QJsonDocument(names).toJson(QJsonDocument::Compact))};
    }
    sheet.rows = rows;
}

void matchRows(LabelSheet& sheet, const QString& folder, const Dataset& dataset, const PathIndex& images,
               Job& job) {
    for (const CsvRow& row : std::as_const(sheet.rows)) {
        job.report(tr("Reading the label file"), sheet.matches.size(), sheet.rows.size());
        const QString name = sheet.fileIn(row);
        Match match = folder.isEmpty() ? Match() : images.findWhole(QDir::cleanPath(folder + name));
        match = match.id >= 0 ? match : images.find(name);
        sheet.matches << (match.id == Match::several ? matchByFolderCell(sheet, row, images) : match);
    }
    if (countOf(sheet.matches, Match::several) > 0) {
        narrowToHome(sheet, folder, dataset, job);
    }
    for (qsizetype i = 0; i < sheet.rows.size(); ++i) {
        if (sheet.matches[i].id != Match::none) {
            sheet.imageRows << sheet.rows.at(i);
            sheet.imageIds << sheet.matches[i].id;
        }
    }
}

} // namespace

QString LabelSheet::stem() const {
    return QFileInfo(path).completeBaseName();
}

QStringList LabelSheet::headingsOf(const QList<int>& columns) const {
    QStringList headings;
    for (const int column : columns) {
        headings << header[column];
    }
    return headings;
}

QString LabelSheet::fileIn(const CsvRow& row) const {
    return withoutFormulaGuard(row.cells.value(fileColumn));
}

QSet<int> LabelSheet::images() const {
    return QSet(imageIds.begin(), imageIds.end()) - QSet{Match::several};
}

QSet<QString> LabelSheet::valuesIn(int column) const {
    QSet<QString> values;
    for (const CsvRow& row : imageRows) {
        values << row.cells.value(column);
    }
    values.remove({});
    return values;
}

QList<LabelSheet> readLabelSheets(const QString& path, const Dataset& dataset, const PathIndex& images,
                                  const LabelFileOptions& options, Job& job) try {
    job.report(tr("Reading the label file"));
    const QFileInfo file(path);
    const QString below = QDir(dataset.root).relativeFilePath(file.absoluteFilePath());
    const bool isInside = !below.startsWith(u"../") && QDir::isRelativePath(below);
    const QString folder = isInside ? below.left(below.lastIndexOf(u'/') + 1) : QString();
    QList<LabelSheet> sheets;
    for (const LabelFileLayout& layout : layOut(path, options.fileColumn, images, job)) {
        LabelSheet& sheet = sheets.emplace_back(layout, path, isInside ? below : file.fileName());
        sheet.title += layout.sheet.isEmpty() ? QString() : fill(" (%1)", layout.sheet);
        for (const QString& name : {layout.sheet, sheet.stem(), folder.section(u'/', -2, -2)}) {
            sheet.split = sheet.split ? sheet.split : splitAmongWords(name);
        }
        nameSynsets(sheet);
        matchRows(sheet, folder, dataset, images, job);
    }
    return sheets;
} catch (const Error& error) {
    throw error.about(path);
}

} // namespace pupil
