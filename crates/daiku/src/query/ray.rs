use std::cell::Cell;

use super::{FURTHEST, Hit, Query, is_within_reach};
use crate::geometry::slab::Slab;
use crate::id::{SceneryId, Target};
use crate::math::{Bounds, Vec3};
use crate::scenery::Scenery;
use crate::storage::Record;

/// A ray on its way, and the nearest thing that it has struck so far.
struct Cast<'a, 'q> {
    query: &'q Query<'a>,
    from: Vec3,
    dir: Vec3,
    /// The distance to that thing, or the ray's reach.
    distance: f64,
    /// What it is, and its normal: in the world, or for a piece in its slab's space.
    struck: Option<(Target, Vec3)>,
    slab: Option<(&'a Record, &'a Slab)>,
}

impl<'a> Query<'a> {
    /// See [`World::ray`](crate::World::ray).
    #[inline]
    pub fn ray(&self, from: impl Into<Vec3>, dir: impl Into<Vec3>, max: f64) -> Option<Hit> {
        self.cast(from.into(), dir.into(), max)
    }

    fn cast(&self, from: Vec3, dir: Vec3, max: f64) -> Option<Hit> {
        let store = &self.world.store;
        let mut cast = Cast::new(self, from, dir, max)?;
        let dir = cast.dir;
        if self.filter.pieces {
            store.plot.trace(from, dir, cast.distance, |record| {
                cast.piece(record);
                cast.distance
            });
        }
        let reach = Cell::new(cast.distance);
        let is_in_reach = |bounds: &Bounds| bounds.span(from, dir, reach.get()).is_some();
        if self.filter.pieces {
            store.plot.each_loose(is_in_reach, |record| {
                cast.piece(record);
                reach.set(cast.distance);
            });
        }
        store.scenery.each(is_in_reach, |id, scenery| {
            cast.scenery(id, scenery);
            reach.set(cast.distance);
        });
        cast.hit()
    }

    /// The slow twin of [`ray`](Self::ray): it tries every piece and triangle.
    #[cfg(test)]
    pub(crate) fn ray_by_brute_force(&self, from: Vec3, dir: Vec3, max: f64) -> Option<Hit> {
        let mut cast = Cast::new(self, from, dir, max)?;
        for record in self.world.store.plot.records() {
            cast.piece(record);
        }
        for (id, scenery) in self.world.all_scenery() {
            for index in 0..scenery.triangles().len() as u32 {
                let corners = scenery.triangle(index).map(|corner| scenery.pose.transform_point(corner));
                if let Some((distance, normal)) = crate::scenery::ray_triangle(from, cast.dir, corners) {
                    cast.offer(distance, Target::Scenery(id), normal);
                }
            }
        }
        cast.hit()
    }
}

impl<'a, 'q> Cast<'a, 'q> {
    #[inline]
    fn new(query: &'q Query<'a>, from: Vec3, dir: Vec3, max: f64) -> Option<Self> {
        let dir = dir.normalized().filter(|_| is_within_reach(from) && max >= 0.0)?;
        let mut cast = Self { query, from, dir, distance: max.min(FURTHEST), struck: None, slab: None };
        if let Some(height) = query.ground() {
            let distance = (height - from.y) / dir.y;
            if distance > 0.0 || (distance == 0.0 && dir.y < 0.0) {
                cast.offer(distance.abs(), Target::Ground, Vec3::new(0.0, -dir.y.signum(), 0.0));
            }
        }
        Some(cast)
    }

    /// Takes a hit if it is the nearest. Of two as near, the lower target wins, whichever came first.
    #[inline]
    fn offer(&mut self, distance: f64, target: Target, normal: Vec3) -> bool {
        let wins = distance < self.distance || (distance == self.distance && self.struck.is_none_or(|s| target < s.0));
        if wins {
            (self.distance, self.struck, self.slab) = (distance, Some((target, normal)), None);
        }
        wins
    }

    #[inline]
    fn piece(&mut self, record: &'a Record) {
        let filter = &self.query.filter;
        let target = Target::Piece(record.id);
        if !filter.admits(target) {
            return;
        }
        let axes = record.piece.site.axes(self.query.world.grid());
        let (from, dir) = (axes.local(self.from), axes.local_vector(self.dir));
        for slab in record.body.slabs.iter().filter(|slab| filter.admits_slab(slab)) {
            let hit = slab.ray(slab.axes.local(from), slab.axes.local_vector(dir), self.distance);
            if hit.is_some_and(|(distance, normal)| self.offer(distance, target, normal)) {
                self.slab = Some((record, slab));
            }
        }
    }

    fn scenery(&mut self, id: SceneryId, scenery: &Scenery) {
        let target = Target::Scenery(id);
        if !self.query.filter.admits(target) {
            return;
        }
        let axes = scenery.pose.axes();
        if let Some((distance, normal)) = scenery.ray(axes.local(self.from), axes.local_vector(self.dir), self.distance)
        {
            self.offer(distance, target, axes.vector(normal));
        }
    }

    #[inline]
    fn hit(&self) -> Option<Hit> {
        let (target, normal) = self.struck?;
        let point = self.from + self.dir * self.distance;
        let mut hit = Hit { distance: self.distance, point, normal, target, opening: None, part: None };
        if let Some((record, slab)) = self.slab {
            let axes = record.piece.site.axes(self.query.world.grid());
            hit.normal = if normal == Vec3::ZERO { -self.dir } else { axes.vector(slab.axes.vector(normal)) };
            self.query.name_part(&mut hit, record, slab, [slab.axes.local(axes.local(point)), normal]);
        }
        hit.normal += Vec3::ZERO;
        Some(hit)
    }
}
