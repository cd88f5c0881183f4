//! The network in floating point, and its gradients. `renju::eval::layout` describes it.

use super::games::Sample;
use super::gradient::Gradient;
use super::links::Links;
use super::math::{
    back_through_clamp, back_through_layer, clamped, exp2, factor, floored, product, rounded_bias,
    through_layer, win_rate,
};
use super::mixing::Mixing;
use super::points::Points;
use super::sites::Sites;
use super::tiles::Tiles;
use crate::base::Bits;
use crate::renju::eval::LANES;
use crate::renju::eval::inputs::{KIND_OF_REGION, REGIONS};
use crate::renju::eval::layout::{
    LARGEST_ACTIVATION, LARGEST_REGION, Layout, Part, THRESHOLD, TOTAL_SCALE, swapped,
};
use crate::train::adam::Vector;

/// How much the value's cross-entropy counts beside the policy's.
const VALUE_WEIGHT: f32 = 20.0;

/// The network's answer to one sample, with all that its gradients need. A list by site or by region has
/// each one's blocks together.
pub struct Pass {
    layout: Layout,
    inputs: Sites,
    activations: Vec<Vector>,
    region_sums: Vec<Vector>,
    region_outputs: Vec<Vector>,
    /// Over the whole board: the points' activations, and the regions'.
    totals: Vec<Vector>,
    region_totals: Vec<Vector>,
    points: Points,
    tiles: Tiles,
    links: Links,
    pub hidden: Vec<Vector>,
    policy_weights: Vec<Vector>,
    /// The second is zero without links.
    mixing_weights: [Vector; 2],
    mixing: Mixing,
    /// By candidate.
    probabilities: Vec<f32>,
    /// The value, as the logarithm of the odds.
    pub bits: f32,
    activation_gradients: Vec<Vector>,
}

fn zero(list: &mut Vec<Vector>, length: usize) {
    list.clear();
    list.resize(length, Vector::ZERO);
}

impl Pass {
    pub fn new(layout: Layout) -> Pass {
        Pass {
            tiles: Tiles::new(layout.dimensions.tiles),
            layout,
            inputs: Sites::new(),
            activations: Vec::new(),
            region_sums: Vec::new(),
            region_outputs: Vec::new(),
            totals: Vec::new(),
            region_totals: Vec::new(),
            hidden: Vec::new(),
            policy_weights: Vec::new(),
            mixing_weights: [Vector::ZERO; 2],
            points: Points::new(),
            links: Links::default(),
            mixing: Mixing::new(),
            probabilities: Vec::new(),
            bits: 0.0,
            activation_gradients: Vec::new(),
        }
    }

    #[inline(always)]
    fn blocks(&self) -> usize {
        self.layout.dimensions.blocks()
    }

    /// Where the mover's head has this part.
    #[inline(always)]
    fn head(&self, part: Part) -> std::ops::Range<usize> {
        part.table(self.inputs.side)
    }

    #[inline(always)]
    pub fn forward(&mut self, parameters: &[Vector], sample: &Sample) {
        self.inputs.load(&self.layout, sample);
        self.sum_points(parameters);
        self.pool(parameters);
        self.tiles.forward(&parameters[self.head(self.layout.tile_filters)]);
        self.points.fill(&self.inputs, self.activations.iter().step_by(self.layout.dimensions.blocks()));
        if self.layout.dimensions.links {
            self.links.forward((&self.layout, parameters), &self.inputs, &self.points);
        }
        self.find_value(parameters);
        if self.layout.dimensions.mixing {
            self.mix(parameters);
        }
        self.find_policy(parameters);
    }

    #[inline(always)]
    fn sum_points(&mut self, parameters: &[Vector]) {
        let blocks = self.blocks();
        self.activations.clear();
        zero(&mut self.region_sums, REGIONS * blocks);
        self.tiles.clear(self.inputs.tiling);
        for site in &self.inputs.sites {
            let [own_rows, enemy_rows] = site.rows();
            for block in 0..blocks {
                let mut sum = Vector([-THRESHOLD; LANES]);
                for &row in enemy_rows {
                    sum.add(&parameters[row as usize + block]);
                }
                sum = Vector(swapped(sum.0));
                for &row in own_rows {
                    sum.add(&parameters[row as usize + block]);
                }
                let activation = clamped(sum, 0.0, LARGEST_ACTIVATION);
                self.region_sums[site.region * blocks + block]
                    .add_scaled(1.0 / TOTAL_SCALE as f32, &activation);
                if block == 0 {
                    self.tiles.add(site.tile, &activation);
                }
                self.activations.push(activation);
            }
        }
    }

    #[inline(always)]
    fn pool(&mut self, parameters: &[Vector]) {
        let blocks = self.blocks();
        let gains = &parameters[self.head(self.layout.region_gains)];
        let biases = &parameters[self.head(self.layout.region_biases)];
        zero(&mut self.totals, blocks);
        zero(&mut self.region_totals, blocks);
        self.region_outputs.clear();
        for (index, sum) in self.region_sums.iter().enumerate() {
            let (region, block) = (index / blocks, index % blocks);
            self.totals[block].add(sum);
            if self.layout.dimensions.regions {
                let place = KIND_OF_REGION[region] * blocks + block;
                let mut output = floored(product(factor(gains[place]), sum));
                output.add(&rounded_bias(biases[place], 1));
                output = clamped(output, 0.0, LARGEST_REGION);
                self.region_totals[block].add(&output);
                self.region_outputs.push(output);
            }
        }
        for total in &mut self.totals {
            *total = floored(*total);
        }
    }

    #[inline(always)]
    fn find_value(&mut self, parameters: &[Vector]) {
        let (layout, side) = (&self.layout, self.inputs.side);
        parameters[layout.hidden_bias.table(side)].clone_into(&mut self.hidden);
        through_layer(&parameters[layout.hidden_columns.table(side)], &self.totals, &mut self.hidden);
        through_layer(&parameters[layout.region_columns.table(side)], &self.region_totals, &mut self.hidden);
        through_layer(&parameters[layout.tile_columns.table(side)], &self.tiles.totals, &mut self.hidden);
        through_layer(&parameters[layout.link_columns.table(side)], &self.links.total, &mut self.hidden);
        self.bits = 0.0;
        for (block, hidden) in self.hidden.iter_mut().enumerate() {
            for flag in Bits(self.inputs.flags) {
                hidden.add(&parameters[layout.flag_rows.row(side, flag as usize) + block]);
            }
            *hidden = clamped(floored(*hidden), 0.0, f32::MAX);
            self.bits += hidden.dot(&parameters[layout.value_weights.row(side, 0) + block]);
        }
    }

    #[inline(always)]
    fn mix(&mut self, parameters: &[Vector]) {
        self.mixing.forward((&self.layout, parameters), &self.inputs, &self.points);
        let columns = &parameters[self.head(self.layout.mixing_columns)];
        let biases = &parameters[self.head(self.layout.mixing_bias)];
        let weights = &mut self.mixing_weights[..biases.len()];
        weights.copy_from_slice(biases);
        through_layer(columns, &self.hidden, weights);
    }

    #[inline(always)]
    fn find_policy(&mut self, parameters: &[Vector]) {
        let blocks = self.blocks();
        parameters[self.head(self.layout.policy_bias)].clone_into(&mut self.policy_weights);
        let columns = &parameters[self.head(self.layout.policy_columns)];
        through_layer(columns, &self.hidden, &mut self.policy_weights);

        self.probabilities.clear();
        let mut top = f32::MIN;
        for (index, candidate) in self.inputs.candidates.iter().enumerate() {
            let mut products = Vector::ZERO;
            for (&activation, weights) in
                self.activations[candidate.site * blocks..].iter().zip(&self.policy_weights)
            {
                products.add(&product(activation, weights));
            }
            if let Some(&[blend, linked]) = self.mixing.outputs.get(index) {
                products.add(&product(blend, &self.mixing_weights[0]));
                products.add(&product(linked, &self.mixing_weights[1]));
            }
            let mut odds = products.sum();
            for term in candidate.terms {
                odds += parameters[term / LANES].0[term % LANES];
            }
            top = top.max(odds);
            self.probabilities.push(odds);
        }
        for odds in &mut self.probabilities {
            *odds = exp2(*odds - top);
        }
        let total: f32 = self.probabilities.iter().sum();
        for odds in &mut self.probabilities {
            *odds /= total;
        }
    }

    /// The probability that each candidate move is the best.
    #[cfg(test)]
    pub fn policy(&self) -> &[f32] {
        &self.probabilities
    }

    /// The policy's surprise at its targets in bits, and the target of the move that it alone ranks first.
    pub fn policy_result(&self) -> Option<(f32, f32)> {
        let top = self.probabilities.iter().copied().fold(0.0, f32::max);
        let is_clear = self.probabilities.iter().filter(|&&other| other == top).count() == 1;
        let (mut bits, mut accuracy) = (0.0, 0.0);
        for (candidate, &probability) in self.inputs.candidates.iter().zip(&self.probabilities) {
            bits -= candidate.target * probability.log2();
            accuracy += candidate.target * f32::from(is_clear && probability == top);
        }
        self.inputs.has_targets.then_some((bits, accuracy))
    }

    /// Adds the gradients of the last forward pass's loss.
    #[inline(always)]
    pub fn backward(&mut self, parameters: &[Vector], gradients: &mut [Gradient], label: f32) {
        let mut activation_gradients = std::mem::take(&mut self.activation_gradients);
        zero(&mut activation_gradients, self.activations.len());
        let mut hidden_gradients = vec![Vector::ZERO; self.hidden.len()];
        if self.inputs.has_targets {
            self.back_through_policy(parameters, gradients, &mut hidden_gradients, &mut activation_gradients);
            if self.layout.dimensions.mixing {
                self.back_through_mixing(parameters, gradients, &mut hidden_gradients);
            }
        }
        self.back_through_value(parameters, gradients, &mut hidden_gradients, label);
        self.back_through_tiles(parameters, gradients, &hidden_gradients, &mut activation_gradients);
        if self.layout.dimensions.links {
            self.back_through_links(parameters, gradients, &hidden_gradients);
        }
        for (site, gradient) in
            self.inputs.sites.iter().zip(activation_gradients.iter_mut().step_by(self.blocks()))
        {
            gradient.add(&self.points.of_activations[site.cell]);
        }
        let region_gradients = self.back_through_pools(parameters, gradients, &hidden_gradients);
        self.back_through_points(gradients, &region_gradients, &activation_gradients);
        self.activation_gradients = activation_gradients;
    }

    #[inline(always)]
    fn policy_error(&self, candidate: usize) -> f32 {
        self.probabilities[candidate] - self.inputs.candidates[candidate].target
    }

    #[inline(always)]
    fn back_through_policy(
        &self,
        parameters: &[Vector],
        gradients: &mut [Gradient],
        hidden_gradients: &mut [Vector],
        activation_gradients: &mut [Vector],
    ) {
        let blocks = self.blocks();
        let mut weight_gradients = vec![Vector::ZERO; blocks];
        for (index, candidate) in self.inputs.candidates.iter().enumerate() {
            let error = self.policy_error(index);
            for (block, weight_gradient) in weight_gradients.iter_mut().enumerate() {
                let place = candidate.site * blocks + block;
                weight_gradient.add_scaled(error, &self.activations[place]);
                activation_gradients[place].add_scaled(error, &self.policy_weights[block]);
            }
            for term in candidate.terms {
                gradients[term / LANES].add_to_lane(term % LANES, error);
            }
        }
        for (bias, gradient) in
            gradients[self.head(self.layout.policy_bias)].iter_mut().zip(&weight_gradients)
        {
            bias.add_scaled(1.0, gradient);
        }
        let columns = self.head(self.layout.policy_columns);
        let columns = (&parameters[columns.clone()], &mut gradients[columns]);
        back_through_layer(columns, (&self.hidden, hidden_gradients), &weight_gradients);
    }

    #[inline(always)]
    fn back_through_mixing(
        &mut self,
        parameters: &[Vector],
        gradients: &mut [Gradient],
        hidden_gradients: &mut [Vector],
    ) {
        let errors: Vec<f32> = (0..self.probabilities.len()).map(|index| self.policy_error(index)).collect();
        let mut weight_gradients = [Vector::ZERO; 2];
        for (&error, [blend, linked]) in errors.iter().zip(&self.mixing.outputs) {
            weight_gradients[0].add_scaled(error, blend);
            weight_gradients[1].add_scaled(error, linked);
        }
        self.mixing.backward(
            (&self.layout, parameters, gradients),
            &self.inputs,
            &mut self.points,
            (&errors, self.mixing_weights),
        );
        let weight_gradients = &weight_gradients[..self.layout.mixing_bias.blocks];
        for (bias, gradient) in gradients[self.head(self.layout.mixing_bias)].iter_mut().zip(weight_gradients)
        {
            bias.add_scaled(1.0, gradient);
        }
        let columns = self.head(self.layout.mixing_columns);
        let columns = (&parameters[columns.clone()], &mut gradients[columns]);
        back_through_layer(columns, (&self.hidden, hidden_gradients), weight_gradients);
    }

    /// Leaves in `hidden_gradients` those before the hidden layer is rectified.
    #[inline(always)]
    fn back_through_value(
        &self,
        parameters: &[Vector],
        gradients: &mut [Gradient],
        hidden_gradients: &mut [Vector],
        label: f32,
    ) {
        let (layout, side) = (&self.layout, self.inputs.side);
        let error = VALUE_WEIGHT * (win_rate(self.bits) - label);
        for (block, (hidden, gradient)) in self.hidden.iter().zip(hidden_gradients).enumerate() {
            let weights = layout.value_weights.row(side, 0) + block;
            gradients[weights].add_scaled(error, hidden);
            gradient.add_scaled(error, &parameters[weights]);
            *gradient = back_through_clamp(*gradient, hidden, f32::MAX);
            let bias_gradient = Gradient::of(gradient);
            gradients[layout.hidden_bias.row(side, 0) + block].add(&bias_gradient);
            for flag in Bits(self.inputs.flags) {
                gradients[layout.flag_rows.row(side, flag as usize) + block].add(&bias_gradient);
            }
        }
    }

    #[inline(always)]
    fn back_through_tiles(
        &self,
        parameters: &[Vector],
        gradients: &mut [Gradient],
        hidden_gradients: &[Vector],
        activation_gradients: &mut [Vector],
    ) {
        let (filters, columns) = (self.head(self.layout.tile_filters), self.head(self.layout.tile_columns));
        let mut of_totals = vec![Vector::ZERO; self.tiles.totals.len()];
        let columns = (&parameters[columns.clone()], &mut gradients[columns]);
        back_through_layer(columns, (&self.tiles.totals, &mut of_totals), hidden_gradients);
        let by_tile = self.tiles.backward(&parameters[filters.clone()], &mut gradients[filters], &of_totals);
        for (index, site) in self.inputs.sites.iter().enumerate() {
            activation_gradients[index * self.blocks()].add(&by_tile[site.tile]);
        }
    }

    #[inline(always)]
    fn back_through_links(
        &mut self,
        parameters: &[Vector],
        gradients: &mut [Gradient],
        hidden_gradients: &[Vector],
    ) {
        let (columns, mut of_total) = (self.head(self.layout.link_columns), [Vector::ZERO]);
        let columns = (&parameters[columns.clone()], &mut gradients[columns]);
        back_through_layer(columns, (&self.links.total, &mut of_total), hidden_gradients);
        self.links.backward(
            (&self.layout, parameters, gradients),
            &self.inputs,
            &mut self.points,
            of_total[0],
        );
    }

    /// Returns the gradients of the regions' sums.
    #[inline(always)]
    fn back_through_pools(
        &self,
        parameters: &[Vector],
        gradients: &mut [Gradient],
        hidden_gradients: &[Vector],
    ) -> Vec<Vector> {
        let (layout, side, blocks) = (&self.layout, self.inputs.side, self.blocks());
        let mut of_totals = vec![Vector::ZERO; blocks];
        let mut of_region_totals = vec![Vector::ZERO; blocks];
        for (part, inputs, input_gradients) in [
            (layout.hidden_columns, &self.totals, &mut of_totals),
            (layout.region_columns, &self.region_totals, &mut of_region_totals),
        ] {
            let columns = (&parameters[part.table(side)], &mut gradients[part.table(side)]);
            back_through_layer(columns, (inputs, input_gradients), hidden_gradients);
        }

        let mut of_sums = of_totals.repeat(REGIONS);
        for (index, output) in self.region_outputs.iter().enumerate() {
            let (kind, block) = (KIND_OF_REGION[index / blocks], index % blocks);
            let gradient = back_through_clamp(of_region_totals[block], output, LARGEST_REGION);
            let gain = layout.region_gains.row(side, kind) + block;
            gradients[gain].add_scaled(1.0, &product(gradient, &self.region_sums[index]));
            gradients[layout.region_biases.row(side, kind) + block].add_scaled(1.0, &gradient);
            of_sums[index].add(&product(factor(parameters[gain]), &gradient));
        }
        of_sums
    }

    #[inline(always)]
    fn back_through_points(
        &self,
        gradients: &mut [Gradient],
        region_gradients: &[Vector],
        activation_gradients: &[Vector],
    ) {
        let blocks = self.blocks();
        for (index, site) in self.inputs.sites.iter().enumerate() {
            let [own_rows, enemy_rows] = site.rows();
            for block in 0..blocks {
                let place = index * blocks + block;
                let mut gradient = activation_gradients[place];
                gradient
                    .add_scaled(1.0 / TOTAL_SCALE as f32, &region_gradients[site.region * blocks + block]);
                let own =
                    Gradient::of(&back_through_clamp(gradient, &self.activations[place], LARGEST_ACTIVATION));
                for &row in own_rows {
                    gradients[row as usize + block].add(&own);
                }
                let enemy = own.swapped();
                for &row in enemy_rows {
                    gradients[row as usize + block].add(&enemy);
                }
            }
        }
    }
}
