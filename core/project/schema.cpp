#include "core/project/schema.h"

#include "core/annotations/boxes.h"
#include "core/dataset/copies.h"
#include "core/imaging/sketch.h"
#include "core/project/literal_pixels.h"
#include "core/project/settings.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace pupil {
namespace {

QString jsonText(const auto& json) {
    return QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
}

QJsonDocument jsonIn(const QVariant& cell) {
    return QJsonDocument::fromJson(cell.toString().toUtf8());
}

/// Depths are kept as JSON, and those of ordinary images as an empty object. One that is not known is null.
void readDepth(const QVariant& cell, ScannedImage& image) {
    if (cell.isNull()) {
        image.surveyed = false;
    } else if (cell != "{}") {
        const QJsonObject json = jsonIn(cell).object();
        image.depth = depthFromJson(json);
        image.part = json["part"].toString();
    }
}

QVariant depthCell(const ScannedImage& image) {
    if (!image.part.isEmpty()) {
        QJsonObject json = toJson(image.depth);
        json["part"] = image.part;
        return jsonText(json);
    }
    if (!image.surveyed) {
        return {};
    }
    return image.depth == Depth() ? QString("{}") : jsonText(toJson(image.depth));
}

int formatIn(const Database& database) {
    return database.value("PRAGMA user_version").toInt();
}

QList<ScannedImage> readImages(const Database& database) {
    QList<ScannedImage> images;
    database.forEachRow(
        fill("SELECT id, path, width, height, bytes, modified, hash, sketch, copy_group, missing, depth, %1 "
             "FROM pictures ORDER BY id",
             formatIn(database) < 4 ? "0" : "is_mask"),
        [&](const QSqlQuery& row) {
            images.append({.path = row.value(1).toString(),
                           .size = {row.value(2).toInt(), row.value(3).toInt()},
                           .bytes = row.value(4).toLongLong(),
                           .modified = row.value(5).toLongLong(),
                           .hash = static_cast<ContentHash>(row.value(6).toLongLong()),
                           .sketch = row.value(7).toByteArray(),
                           .copyGroup = static_cast<ContentHash>(row.value(8).toLongLong()),
                           .missing = row.value(9).toBool(),
                           .isMask = row.value(11).toBool()});
            readDepth(row.value(10), images.last());
            if (row.value(0).toInt() != images.size() - 1 || images.last().sketch.size() != sketchBytes) {
                throw Error(tr("The project's list of images is damaged."), tr("Restore it from a backup."),
                            Error::Kind::Damaged);
            }
        });
    return images;
}

Split splitIn(const QVariant& cell) {
    static const QString setting = tr("split");
    return valueOf(splitChoices, cell.toString(), setting);
}

Objects objectsIn(const QVariant& cell) {
    if (cell.isNull()) {
        return {};
    }
    const QJsonObject json = jsonIn(cell).object();
    return {.origin = valueOf(originChoices, json["origin"].toString(), "origin"),
            .boxes = namedBoxesFromJson(json["boxes"])};
}

QVariant objectsCell(const Objects& objects) {
    return objects.areKnown() ? jsonText(QJsonObject{{"origin", keyOf(originChoices, objects.origin)},
                                                     {"boxes", toJson(objects.boxes)}})
                              : QVariant();
}

QHash<int, Decision> readDecisions(const Database& database, const char* table) {
    QHash<int, Decision> decisions;
    database.forEachRow(
        fill("SELECT picture, origin, labels, none_of_them, split, presence, dismissed, %1, %2 FROM %3",
             formatIn(database) < 3 ? "NULL" : "group_name",
             formatIn(database) < 5 ? "NULL, NULL" : "objects, masks", table),
        [&](const QSqlQuery& row) {
            decisions[row.value(0).toInt()] = {
                .origin = valueOf(originChoices, row.value(1).toString(), "origin"),
                .labels = jsonIn(row.value(2)).toVariant().toStringList(),
                .noneOfThem = row.value(3).toBool(),
                .split = row.isNull(4) ? std::nullopt : std::optional(splitIn(row.value(4))),
                .presence = valueOf(presenceChoices, row.value(5).toString(), "presence"),
                .dismissed = row.value(6).toInt(),
                .group = row.value(7).toString(),
                .objects = objectsIn(row.value(8)),
                .masks = objectsIn(row.value(9))};
        });
    return decisions;
}

Curation readCuration(const Database& database) {
    Curation curation{.decisions = readDecisions(database, "decisions")};
    if (formatIn(database) >= 4) {
        curation.found.entries = readDecisions(database, "found");
    }
    database.forEachRow("SELECT picture, split FROM dealt", [&](const QSqlQuery& row) {
        curation.randomSplit[row.value(0).toInt()] = splitIn(row.value(1));
    });
    database.forEachRow("SELECT name, colour, key, kept FROM classes", [&](const QSqlQuery& row) {
        curation.classes.styles[row.value(0).toString()] = {
            .colour = row.value(1).toUInt(), .key = row.value(2).toString(), .kept = row.value(3).toBool()};
    });
    database.forEachRow("SELECT label, class FROM aliases", [&](const QSqlQuery& row) {
        curation.classes.aliases[row.value(0).toString()] = row.value(1).toString();
    });
    return curation;
}

struct SqlTable {
    const char* name;
    const char* key;
    const char* values; ///< One question mark per column.
};

/// `put(query, key, value)` runs the query that inserts a row.
template <class Map>
void writeChanges(const Database& database, const SqlTable& table, const Map& before, const Map& after,
                  const auto& put) {
    if (before == after) {
        return;
    }
    QSqlQuery remove = database.prepare(fill("DELETE FROM %1 WHERE %2 = ?", table.name, table.key));
    for (const auto& [key, value] : before.asKeyValueRange()) {
        if (!after.contains(key)) {
            database.run(remove, {key});
        }
    }
    QList<typename Map::key_type> changed;
    for (const auto& [key, value] : after.asKeyValueRange()) {
        if (const auto old = before.find(key); old == before.end() || *old != value) {
            changed << key;
        }
    }
    std::ranges::sort(changed); // SQLite is much quicker in order
    QSqlQuery insert = database.prepare(fill("REPLACE INTO %1 VALUES (%2)", table.name, table.values));
    for (const auto& key : changed) {
        put(insert, key, after[key]);
    }
}

void writeImages(const Database& database, const QList<ScannedImage>& before,
                 const QList<ScannedImage>& after) {
    if (before == after) {
        return;
    }
    QSqlQuery insert = database.prepare("REPLACE INTO pictures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (qsizetype id = 0; id < after.size(); ++id) {
        if (const ScannedImage& image = after[id]; id >= before.size() || image != before[id]) {
            database.run(insert, {id, image.path, image.size.width(), image.size.height(), image.bytes,
                                  image.modified, static_cast<qint64>(image.hash), image.sketch,
                                  static_cast<qint64>(image.copyGroup), image.missing, depthCell(image),
                                  image.isMask});
        }
    }
}

void writeCuration(const Database& database, const Curation& before, const Curation& after) {
    const auto putDecision = [&](QSqlQuery& insert, int id, const Decision& decision) {
        database.run(insert, {id, keyOf(originChoices, decision.origin),
                              jsonText(QJsonArray::fromStringList(decision.labels)), decision.noneOfThem,
                              decision.split ? keyOf(splitChoices, *decision.split) : QVariant(),
                              keyOf(presenceChoices, decision.presence), decision.dismissed, decision.group,
                              objectsCell(decision.objects), objectsCell(decision.masks)});
    };
    constexpr const char* values = "?, ?, ?, ?, ?, ?, ?, ?, ?, ?";
    writeChanges(database, {"decisions", "picture", values}, before.decisions, after.decisions, putDecision);
    writeChanges(database, {"found", "picture", values}, before.found.entries, after.found.entries,
                 putDecision);
    writeChanges(database, {"dealt", "picture", "?, ?"}, before.randomSplit, after.randomSplit,
                 [&](QSqlQuery& insert, int id, Split split) {
                     database.run(insert, {id, keyOf(splitChoices, split)});
                 });
    writeChanges(database, {"classes", "name", "?, ?, ?, ?"}, before.classes.styles, after.classes.styles,
                 [&](QSqlQuery& insert, const QString& name, const ClassStyle& style) {
                     database.run(insert, {name, style.colour, style.key, style.kept});
                 });
    writeChanges(database, {"aliases", "label", "?, ?"}, before.classes.aliases, after.classes.aliases,
                 [&](QSqlQuery& insert, const QString& label, const QString& name) {
                     database.run(insert, {label, name});
                 });
}

void createDecisionTable(const Database& database, const char* name) {
    database.run(
        fill("CREATE TABLE %1 (picture INTEGER PRIMARY KEY, origin TEXT, labels TEXT, none_of_them INTEGER, "
             "split TEXT, presence TEXT, dismissed INTEGER, group_name TEXT, objects TEXT, masks TEXT)",
             name));
}

void addPlaceColumns(const Database& database, const char* table) {
    for (const char* column : {"objects", "masks"}) {
        database.run(fill("ALTER TABLE %1 ADD COLUMN %2 TEXT", table, column));
    }
}

void upgradeTables(const Database& database) {
    if (formatIn(database) < 3) {
        database.run("ALTER TABLE decisions ADD COLUMN group_name TEXT");
    }
    if (formatIn(database) < 4) {
        database.run("ALTER TABLE pictures ADD COLUMN is_mask INTEGER");
        createDecisionTable(database, "found");
    } else {
        addPlaceColumns(database, "found");
    }
    addPlaceColumns(database, "decisions");
    database.run("PRAGMA user_version = 5");
}

} // namespace

/// A run's time and accuracy stay null, as its folder has them. The columns are part of the format.
void createTables(const Database& database) {
    for (const char* table : {
             "settings (name TEXT PRIMARY KEY, value TEXT)",
             "dealt (picture INTEGER PRIMARY KEY, split TEXT)",
             "classes (name TEXT PRIMARY KEY, colour INTEGER, key TEXT, kept INTEGER)",
             "aliases (label TEXT PRIMARY KEY, class TEXT)",
             "runs (id INTEGER PRIMARY KEY, model TEXT, finished TEXT, accuracy REAL)",
         }) {
        database.run(fill("CREATE TABLE %1", table));
    }
    database.run("CREATE TABLE pictures (id INTEGER PRIMARY KEY, path TEXT, width INTEGER, height INTEGER, "
                 "bytes INTEGER, modified INTEGER, hash INTEGER, sketch BLOB, copy_group INTEGER, missing "
                 "INTEGER, depth TEXT, is_mask INTEGER)");
    createDecisionTable(database, "decisions");
    createDecisionTable(database, "found");
}

ProjectData readTables(const Database& database, const QDir& home) {
    ProjectData data{.scan = {.images = readImages(database)}, .curation = readCuration(database)};
    if (formatIn(database) < 3) { // these kept no large sets of look-alikes, nor mirror images
        Job job;
        markCopies(data.scan.images, job);
    }
    ProjectSettings settings;
    database.forEachRow("SELECT name, value FROM settings", [&](const QSqlQuery& row) {
        settings[row.value(0).toString()] = jsonIn(row.value(1)).object();
    });
    takeSettings(settings, home, data);
    if (formatIn(database) < 4) {
        upgradePixels(data);
    }
    const auto isLabelled = [](const Decision& entry) { return !entry.labels.isEmpty(); };
    if (formatIn(database) < 5 && std::ranges::any_of(data.curation.found.entries, isLabelled)) {
        data.rules.annotated = AnnotationKind::Classes; // a table of boxes was a label file to these
    }
    database.forEachRow("SELECT model FROM runs ORDER BY id", [&](const QSqlQuery& row) {
        data.runs << QDir::cleanPath(home.filePath(row.value(0).toString()));
    });
    return data;
}

void writeTables(const Database& database, const QDir& home, const ProjectData& before,
                 const ProjectData& after) {
    const bool isOld = formatIn(database) < 4;
    if (formatIn(database) < 5) {
        upgradeTables(database);
    }
    for (const auto settings = settingsOf(after, home);
         const auto& [name, value] : settings.asKeyValueRange()) {
        database.run("INSERT INTO settings VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value "
                     "WHERE value != excluded.value",
                     {name, jsonText(value)});
    }
    writeImages(database, isOld ? QList<ScannedImage>() : before.scan.images, after.scan.images);
    writeCuration(database, before.curation, after.curation);
    for (const QString& model : after.runs.mid(before.runs.size())) {
        database.run("INSERT INTO runs (model) VALUES (?)", {home.relativeFilePath(model)});
    }
}

} // namespace pupil
