// Walking and editing a tree of moves. Nothing here recurses, so a tree may be of any depth.

/** @import { FlatNode, NodeData, TreeNode } from "./types.js" */

/**
 * The move or the decision that leads to a node.
 * @param {TreeNode} node
 */
export function stepOf({ data }) {
  return data.decision ?? data.move ?? "";
}

/**
 * The nodes that lead to `node`, without the root.
 * @param {TreeNode} node
 */
export function pathTo(node) {
  const path = [];
  for (let at = node; at.parent; at = at.parent) path.push(at);
  return path.reverse();
}

/**
 * The stones and passes among some nodes.
 * @param {TreeNode[]} nodes
 */
export function movesOf(nodes) {
  return nodes.flatMap((node) => node.data.move ?? []);
}

/**
 * @param {TreeNode} node
 * @returns {TreeNode | undefined}
 */
export function nextOf(node) {
  return node.visited ?? node.children[0];
}

/**
 * The whole line that `node` is on, without the root.
 * @param {TreeNode} node
 */
export function lineThrough(node) {
  const line = pathTo(node);
  for (let next = nextOf(node); next; next = nextOf(next)) line.push(next);
  return line;
}

/**
 * @param {TreeNode} node
 * @param {string} step
 */
export function childBy(node, step) {
  return node.children.find((child) => stepOf(child) === step);
}

/**
 * The nodes along `steps`, for as long as the tree has them.
 * @param {TreeNode} root
 * @param {string[]} steps
 */
export function nodesAlong(root, steps) {
  const nodes = [];
  for (const step of steps) {
    const child = childBy(nodes.at(-1) ?? root, step);
    if (!child) break;
    nodes.push(child);
  }
  return nodes;
}

/**
 * @param {TreeNode | undefined} parent
 * @param {NodeData} data
 */
export function addNode(parent, data) {
  /** @type {TreeNode} */
  const node = { data, parent, children: [] };
  parent?.children.push(node);
  return node;
}

/**
 * Takes a node and all that follows it out of the tree. The result puts it back.
 * @param {TreeNode} parent
 * @param {TreeNode} node
 */
export function detach(parent, node) {
  const place = parent.children.indexOf(node);
  parent.children.splice(place, 1);
  parent.visited = undefined;
  return () => void parent.children.splice(place, 0, node);
}

/** @param {TreeNode} node */
export function isOnMainLine(node) {
  return pathTo(node).every((step) => step.parent?.children[0] === step);
}

/** @param {TreeNode} node */
export function makeMainLine(node) {
  for (let at = node; at.parent; at = at.parent) {
    at.parent.children = [at, ...at.parent.children.filter((child) => child !== at)];
  }
}

/**
 * @param {TreeNode} root
 * @returns {FlatNode[]}
 */
export function flatten(root) {
  const nodes = [];
  const pending = [{ node: root, parent: -1 }];
  for (let top = pending.pop(); top; top = pending.pop()) {
    const parent = nodes.length;
    nodes.push({ ...top.node.data, parent: top.parent });
    for (const node of top.node.children.toReversed()) pending.push({ node, parent });
  }
  return nodes;
}

/**
 * The reverse of `flatten`.
 * @param {FlatNode[]} flat
 */
export function unflatten(flat) {
  /** @type {TreeNode[]} */
  const nodes = [];
  for (const { parent, ...data } of flat) nodes.push(addNode(nodes[parent], data));
  return nodes[0];
}
